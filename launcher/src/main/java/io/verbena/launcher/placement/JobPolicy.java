package io.verbena.launcher.placement;

import static io.verbena.launcher.placement.PlacementDeclarations.BINDING;
import static io.verbena.launcher.placement.PlacementDeclarations.CPU_LIST;
import static io.verbena.launcher.placement.PlacementDeclarations.HARDWARE_THREADS;
import static io.verbena.launcher.placement.PlacementDeclarations.MAPPING;
import static io.verbena.launcher.placement.PlacementDeclarations.NO_OVERSUBSCRIBE;
import static io.verbena.launcher.placement.PlacementDeclarations.OVERSUBSCRIBE;
import static io.verbena.launcher.placement.PlacementDeclarations.RANKING;

import io.verbena.launcher.flag.FlagValues;
import io.verbena.launcher.flag.MpirunFlag;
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
record JobPolicy(
        MappingPolicy mapping,
        RankingPolicy ranking,
        BindingPolicy binding,
        List<Integer> cpuList,
        Level cpuUnit,
        @Nullable Boolean oversubscribe) {

    static JobPolicy of(FlagValues flags, Settings settings) {
        MappingPolicy mapping = MappingPolicy.parse(Directive.of(flags, MpirunFlag.MAP_BY, MAPPING, settings), flags);
        Directive rankBy = Directive.of(flags, MpirunFlag.RANK_BY, RANKING, settings);
        RankingPolicy ranking = rankBy.isGiven()
                ? RankingPolicy.parse(
                        rankBy, mapping.kind() == MappingPolicy.Kind.DEFAULT ? Level.NUMA : mapping.level())
                : mapping.kind() == MappingPolicy.Kind.NODE ? RankingPolicy.BY_NODE : RankingPolicy.BY_SLOT;
        List<Integer> cpuList = cpuList(Directive.of(flags, MpirunFlag.CPU_SET, CPU_LIST, settings));
        Directive bindTo = Directive.of(flags, MpirunFlag.BIND_TO, BINDING, settings);
        BindingPolicy binding = bindTo.isGiven() ? BindingPolicy.parse(bindTo, flags) : null;
        boolean threads = flags.has(MpirunFlag.USE_HWTHREAD_CPUS)
                || settings.get(HARDWARE_THREADS)
                || mapping.level() == Level.HWTHREAD
                || (binding != null && binding.level() == Level.HWTHREAD);
        Level cpuUnit = threads ? Level.HWTHREAD : Level.CORE;
        if (binding == null) {
            binding = BindingPolicy.of(
                    mapping.cpusPerRank() > 0 ? BindingPolicy.Kind.OBJECT : BindingPolicy.Kind.NONE, cpuUnit);
        }
        if (binding.kind() == BindingPolicy.Kind.NONE && !cpuList.isEmpty()) {
            binding = BindingPolicy.of(BindingPolicy.Kind.LIST, Level.BOARD);
        }
        if (binding.kind() == BindingPolicy.Kind.OBJECT) {
            if (mapping.cpusPerRank() > 1 && binding.level().compareTo(Level.CORE) > 0) {
                throw new VerbenaException(
                        "PE=" + mapping.cpusPerRank() + " binds each rank to that many CPUs, which conflicts with "
                                + bindTo + ".",
                        "Bind to core or hwthread, or leave out one of the two.");
            }
        } else if (binding.kind() != BindingPolicy.Kind.NONE && cpuList.isEmpty()) {
            throw new VerbenaException(bindTo + " needs a list of CPUs.", "Add one, such as --cpu-list 0-3,8.");
        }
        return new JobPolicy(mapping, ranking, binding, cpuList, cpuUnit, oversubscribe(flags, mapping, settings));
    }

    int cpusPerRank() {
        return Math.max(1, mapping.cpusPerRank());
    }

    /** Whether it matters which of a host's objects a rank is mapped to. */
    boolean usesLocales() {
        return binding.kind() == BindingPolicy.Kind.OBJECT || ranking.level() != Level.BOARD;
    }

    private static List<Integer> cpuList(Directive directive) {
        try {
            return CpuSet.parseInOrder(directive.text());
        } catch (IllegalArgumentException e) {
            throw directive.notUnderstood(
                    directive.text(), "numbers and ranges below " + CpuSet.LIMIT + ", such as 0-3,8");
        }
    }

    private static @Nullable Boolean oversubscribe(FlagValues flags, MappingPolicy mapping, Settings settings) {
        Boolean modifier = mapping.oversubscribe();
        boolean modifierOnCommandLine = modifier != null && flags.has(MpirunFlag.MAP_BY);
        boolean onCommandLine =
                flags.has(MpirunFlag.OVERSUBSCRIBE) || flags.has(MpirunFlag.NOOVERSUBSCRIBE) || modifierOnCommandLine;
        boolean yes = onCommandLine ? flags.has(MpirunFlag.OVERSUBSCRIBE) : settings.get(OVERSUBSCRIBE);
        boolean no = onCommandLine ? flags.has(MpirunFlag.NOOVERSUBSCRIBE) : settings.get(NO_OVERSUBSCRIBE);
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
