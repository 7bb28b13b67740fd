package io.verbena.runtime.coll.ml;

import io.verbena.mca.Component;
import io.verbena.mca.Framework;
import io.verbena.mca.Param;
import io.verbena.mca.Selection;
import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.runtime.coll.Collective;
import io.verbena.runtime.coll.bcol.BcolComponent;
import io.verbena.runtime.coll.bcol.MessageComponent;
import io.verbena.runtime.coll.bcol.SharedMemoryComponent;
import io.verbena.runtime.coll.sbgp.SbgpComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The levels that the user wants for one collective, innermost first: who groups the ranks, and who takes the steps. */
final class Levels {
    /** The collectives that {@code ml} offers. */
    static final List<Collective> KINDS = List.of(
            Collective.BARRIER, Collective.BCAST, Collective.REDUCE, Collective.ALLREDUCE, Collective.ALLGATHER);

    /** Each way of grouping comes at most once; this leaves room for two of other makers. */
    static final int MOST = 6;

    static final Param<List<String>> SUBGROUPS = Param.list("sbgp_base_subgroups_string")
            .defaultValue("basesmsocket,basesmuma,ibnet,p2p")
            .level(5)
            .help("Levels of ml's hierarchy, innermost first: basesmsocket groups ranks by socket, basesmuma by host,"
                    + " ibnet by InfiniBand subnet, and p2p takes the rest.");

    static final Param<List<String>> BCOLS = Param.list("bcol_base_string")
            .defaultValue("basesmuma,basesmuma,iboffload,ptpcoll,ugni")
            .level(5)
            .help("What carries each level of sbgp_base_subgroups_string: basesmuma is shared memory and ptpcoll is"
                    + " messages; iboffload and ugni mean ptpcoll, or are passed over if there are too many.");

    private static final List<String> OFFLOADED = List.of("iboffload", "ugni");
    private static final String TOP = "p2p";

    final List<SbgpComponent> groupings = new ArrayList<>();
    final List<BcolComponent> carriers = new ArrayList<>();

    private Levels() {}

    static Param<List<String>> subgroupsOf(Collective kind) {
        return Param.list("coll_ml_" + kind.label() + "_subgroups_string")
                .level(6)
                .help("Replaces sbgp_base_subgroups_string for " + kind.label() + ".");
    }

    static Param<List<String>> bcolsOf(Collective kind) {
        return Param.list("coll_ml_" + kind.label() + "_bcol_string")
                .level(6)
                .help("Replaces bcol_base_string for " + kind.label() + ".");
    }

    /**
     * Reads one collective's levels.
     *
     * @param sharedMemory whether shared memory may carry any
     * @throws VerbenaException if they make no sense
     */
    static Levels read(Settings settings, Collective kind, boolean sharedMemory) {
        Param<List<String>> subgroups = subgroupsOf(kind);
        Param<List<String>> bcols = bcolsOf(kind);
        boolean ownSubgroups = !settings.get(subgroups).isEmpty();
        boolean ownBcols = !settings.get(bcols).isEmpty();
        subgroups = ownSubgroups ? subgroups : SUBGROUPS;
        bcols = ownBcols ? bcols : BCOLS;
        List<String> names = lowerCase(settings.get(subgroups));
        List<String> steps =
                ownBcols || (!ownSubgroups && settings.isSet(BCOLS)) ? lowerCase(settings.get(bcols)) : null;
        if (steps != null && !pairUp(names, steps)) {
            throw settings.invalid(
                    bcols,
                    "a list with an entry for each level of " + subgroups.name() + ", which is "
                            + settings.text(subgroups));
        }
        Selection groupingList =
                Selection.read(settings, SbgpComponent.FRAMEWORK.selection(), SbgpComponent.FRAMEWORK.components());
        Selection carrierList =
                Selection.read(settings, BcolComponent.FRAMEWORK.selection(), BcolComponent.FRAMEWORK.components());
        BcolComponent messages = find(settings, bcols, BcolComponent.FRAMEWORK, MessageComponent.NAME);
        Levels levels = new Levels();
        for (int i = 0; i < names.size(); i++) {
            SbgpComponent grouping = find(settings, subgroups, SbgpComponent.FRAMEWORK, names.get(i));
            if (names.indexOf(names.get(i)) != i || i >= MOST - 1) {
                throw settings.invalid(subgroups, "a list of at most " + (MOST - 1) + " levels that names each once");
            }
            String step = steps != null
                    ? steps.get(i)
                    : grouping.staysOnHost() ? SharedMemoryComponent.NAME : MessageComponent.NAME;
            BcolComponent carrier =
                    OFFLOADED.contains(step) ? messages : find(settings, bcols, BcolComponent.FRAMEWORK, step);
            if (carrier.needsOneHost() && !grouping.staysOnHost()) {
                throw settings.invalid(
                        bcols,
                        "a list that does not give " + step + " the level " + grouping.name() + ", which spans hosts");
            }
            if (groupingList.allows(grouping)) {
                levels.groupings.add(grouping);
                levels.carriers.add(
                        carrierList.allows(carrier) && (sharedMemory || !carrier.needsOneHost()) ? carrier : messages);
            }
        }
        SbgpComponent top = find(settings, subgroups, SbgpComponent.FRAMEWORK, TOP);
        if (!levels.groupings.contains(top)) {
            levels.groupings.add(top);
            levels.carriers.add(messages);
        }
        return levels;
    }

    /** Drops what Open MPI 1.10 lists and does not ship, as far as is needed to make the lists equally long. */
    private static boolean pairUp(List<String> names, List<String> steps) {
        for (int i = steps.size() - 1; i >= 0 && steps.size() > names.size(); i--) {
            if (OFFLOADED.contains(steps.get(i))) {
                steps.remove(i);
            }
        }
        if (names.size() > steps.size()) {
            names.remove("ibnet");
        }
        return names.size() == steps.size();
    }

    private static List<String> lowerCase(List<String> names) {
        List<String> lower = new ArrayList<>();
        for (String name : names) {
            lower.add(name.toLowerCase(Locale.ROOT));
        }
        return lower;
    }

    private static <C extends Component> C find(
            Settings settings, Param<?> param, Framework<C> framework, String name) {
        List<String> known = new ArrayList<>();
        for (C component : framework.components()) {
            if (component.isCalled(name)) {
                return component;
            }
            known.add(component.name());
        }
        throw settings.invalid(param, "a list of any of " + String.join(", ", known));
    }

    boolean isSameAs(Levels other) {
        return groupings.equals(other.groupings) && carriers.equals(other.carriers);
    }
}
