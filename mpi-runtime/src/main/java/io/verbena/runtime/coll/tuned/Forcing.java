package io.verbena.runtime.coll.tuned;

import io.verbena.mca.Param;
import io.verbena.mca.Settings;
import io.verbena.runtime.coll.Collective;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The parameters that force one collective's algorithm. */
final class Forcing {
    private final List<Algorithm> algorithms;
    private final Collective kind;
    private final Param<Integer> algorithm;
    private final Param<Long> segment;
    private final Param<Integer> treeFanout;
    private final Param<Integer> chainFanout;

    private Forcing(Collective kind) {
        this.kind = kind;
        algorithms = Algorithm.of(kind);
        String name = "coll_tuned_" + kind.label() + "_algorithm";
        Param.Builder<Integer> named =
                Param.integer(name).range(0, algorithms.size()).named("ignore", 0);
        for (int i = 0; i < algorithms.size(); i++) {
            named = named.named(algorithms.get(i).label(), i + 1);
        }
        algorithm = named.level(5)
                .live()
                .help("Algorithm of every " + kind.label() + ". Needs coll_tuned_use_dynamic_rules.");
        segment = Param.size(name + "_segmentsize")
                .level(5)
                .live()
                .help("Segment of the forced " + kind.label() + " algorithm, if it has a pipeline; 0 is for none.");
        treeFanout = fanout(name + "_tree_fanout", "Radix, or partners at a time,");
        chainFanout = fanout(name + "_chain_fanout", "Number of chains");
    }

    private Param<Integer> fanout(String name, String what) {
        return Param.integer(name)
                .defaultValue(AlgorithmChoice.DEFAULT_FANOUT)
                .range(1, Integer.MAX_VALUE)
                .level(5)
                .live()
                .help(what + " of the forced " + kind.label() + " algorithm, if it has any.");
    }

    /** One for each collective that has a choice of algorithms. */
    static List<Forcing> all() {
        List<Forcing> all = new ArrayList<>();
        for (Collective kind : Collective.values()) {
            if (!Algorithm.of(kind).isEmpty()) {
                all.add(new Forcing(kind));
            }
        }
        return all;
    }

    Collective kind() {
        return kind;
    }

    List<Param<?>> parameters() {
        return List.of(algorithm, segment, treeFanout, chainFanout);
    }

    @Nullable
    AlgorithmChoice read(Settings settings) {
        int number = settings.get(algorithm);
        if (number == 0) {
            return null;
        }
        Algorithm forced = algorithms.get(number - 1);
        return new AlgorithmChoice(
                forced, settings.get(forced == Algorithm.CHAIN ? chainFanout : treeFanout), settings.get(segment));
    }
}
