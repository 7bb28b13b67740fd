package io.verbena.launcher.placement;

import static io.verbena.launcher.placement.PlacementDeclarations.BINDING;
import static io.verbena.launcher.placement.PlacementDeclarations.CPU_LIST;
import static io.verbena.launcher.placement.PlacementDeclarations.HARDWARE_THREADS;
import static io.verbena.launcher.placement.PlacementDeclarations.MAPPING;
import static io.verbena.launcher.placement.PlacementDeclarations.NO_OVERSUBSCRIBE;
import static io.verbena.launcher.placement.PlacementDeclarations.OVERSUBSCRIBE;
import static io.verbena.launcher.placement.PlacementDeclarations.RANKING;

import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.topology.CpuSet;
import io.verbena.platform.topology.Level;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The job-wide rules of placement, checked against one another.
 *
 * @param cpuList the logical CPUs that the job is confined to, in the user's order; empty for all
 * @param cpuUnit what counts as one CPU: a core or a hardware thread
 * @param oversubscribe whether a host may take more ranks than it has slots, or null if the user has not said
 */
record Policy(
        Mapping mapping,
        Ranking ranking,
        Binding binding,
        List<Integer> cpuList,
        Level cpuUnit,
        @Nullable Boolean oversubscribe) {

    static Policy of(PlacementOptions flags, Settings settings) {
        Mapping mapping = Mapping.parse(JobFlags.choice(flags.mapBy, "--map-by", MAPPING, settings));
        Choice rankBy = JobFlags.choice(flags.rankBy, "--rank-by", RANKING, settings);
        Ranking ranking = rankBy.isGiven()
                ? Ranking.parse(rankBy)
                : mapping.kind() == Mapping.Kind.NODE ? Ranking.BY_NODE : Ranking.BY_SLOT;
        List<Integer> cpuList = cpuList(JobFlags.choice(flags.cpuSet, "--cpu-set", CPU_LIST, settings));
        Choice bindTo = JobFlags.choice(flags.bindTo, "--bind-to", BINDING, settings);
        Binding binding = bindTo.isGiven() ? Binding.parse(bindTo) : null;
        boolean threads = flags.hardwareThreads
                || settings.get(HARDWARE_THREADS)
                || mapping.level() == Level.HWTHREAD
                || (binding != null && binding.level() == Level.HWTHREAD);
        Level cpuUnit = threads ? Level.HWTHREAD : Level.CORE;
        if (binding == null) {
            binding = Binding.of(mapping.cpusPerRank() > 0 ? Binding.Kind.OBJECT : Binding.Kind.NONE, cpuUnit);
        }
        if (binding.kind() == Binding.Kind.NONE && !cpuList.isEmpty()) {
            binding = Binding.of(Binding.Kind.LIST, Level.BOARD);
        }
        if (binding.kind() == Binding.Kind.OBJECT) {
            if (mapping.cpusPerRank() > 1 && binding.level().compareTo(Level.CORE) > 0) {
                throw new VerbenaException(
                        "PE=" + mapping.cpusPerRank() + " binds each rank to that many CPUs, which conflicts with "
                                + bindTo + ".",
                        "Bind to core or hwthread, or leave out one of the two.");
            }
        } else if (binding.kind() != Binding.Kind.NONE && cpuList.isEmpty()) {
            throw new VerbenaException(bindTo + " needs a list of CPUs.", "Add one, such as --cpu-list 0-3,8.");
        }
        return new Policy(mapping, ranking, binding, cpuList, cpuUnit, oversubscribe(flags, mapping, settings));
    }

    int cpusPerRank() {
        return Math.max(1, mapping.cpusPerRank());
    }

    /** Whether it matters which of a host's objects a rank is mapped to. */
    boolean usesLocales() {
        return binding.kind() == Binding.Kind.OBJECT || ranking.level() != Level.BOARD;
    }

    private static List<Integer> cpuList(Choice choice) {
        try {
            return CpuSet.parseInOrder(choice.text());
        } catch (IllegalArgumentException e) {
            throw choice.notUnderstood(choice.text(), "numbers and ranges below " + CpuSet.LIMIT + ", such as 0-3,8");
        }
    }

    private static @Nullable Boolean oversubscribe(PlacementOptions flags, Mapping mapping, Settings settings) {
        Boolean modifier = mapping.oversubscribe();
        boolean modifierOnCommandLine = modifier != null && flags.mapBy != null;
        boolean onCommandLine = flags.oversubscribe || flags.noOversubscribe || modifierOnCommandLine;
        boolean yes = onCommandLine ? flags.oversubscribe : settings.get(OVERSUBSCRIBE);
        boolean no = onCommandLine ? flags.noOversubscribe : settings.get(NO_OVERSUBSCRIBE);
        if (modifier != null && onCommandLine == modifierOnCommandLine) {
            yes |= modifier;
            no |= !modifier;
        }
        if (yes && no) {
            throw new VerbenaException(
                    "Oversubscription is both allowed and forbidden.",
                    "Keep one of --oversubscribe, --nooversubscribe, the modifiers of --map-by, " + OVERSUBSCRIBE.name()
                            + " and " + NO_OVERSUBSCRIBE.name() + ".");
        }
        return (yes || no) ? Boolean.valueOf(yes) : null;
    }
}
