package io.verbena.runtime.coll.ml;

import io.verbena.mca.Param;
import io.verbena.mca.Settings;
import io.verbena.runtime.coll.CollComponent;
import io.verbena.runtime.coll.Collective;
import io.verbena.spi.job.ProcessContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Collectives that follow the machine's hierarchy. */
public final class MlComponent implements CollComponent {
    static final Param<Integer> PRIORITY = Param.integer("coll_ml_priority")
            .defaultValue(70)
            .level(4)
            .help("Rank of the hierarchical collectives among the coll components; 0 turns them off. Left unset, they"
                    + " take only the calls on which they are faster; once set, all that they can.");

    static final Param<Long> SEGMENT = Param.size("coll_ml_segment_size")
            .defaultValue("1m")
            .range("256", "1g")
            .level(6)
            .help("Bytes that one level of a hierarchy finishes before the next can start on them.");

    static final Param<Integer> BATCH = Param.integer("coll_ml_batch_segments")
            .defaultValue(8)
            .range(1, 256)
            .level(9)
            .help("Segments that are planned at once, which bounds the memory that a call takes.");

    static final Param<Integer> DELAY = Param.integer("coll_ml_setup_delay")
            .defaultValue(8)
            .range(0, Integer.MAX_VALUE)
            .level(6)
            .help("Small calls that a communicator makes before ml sets itself up, unless it was asked for. A reduction"
                    + " that rounds sets it up at once, so that sums never change their order.");

    /** Called by {@link java.util.ServiceLoader}. */
    public MlComponent() {}

    @Override
    public String name() {
        return "ml";
    }

    @Override
    public List<Param<?>> parameters() {
        List<Param<?>> all = new ArrayList<>(List.of(PRIORITY, SEGMENT, BATCH, DELAY));
        for (Collective kind : Levels.KINDS) {
            all.add(Levels.subgroupsOf(kind));
            all.add(Levels.bcolsOf(kind));
        }
        return all;
    }

    @Override
    public int priority(Settings settings) {
        return settings.get(PRIORITY);
    }

    @Override
    public Optional<String> unavailable(Settings settings) {
        return priority(settings) > 0 ? Optional.empty() : Optional.of(PRIORITY.name() + " is not above 0");
    }

    @Override
    public void check(Settings settings) {
        for (Collective kind : Levels.KINDS) {
            Levels.read(settings, kind, true);
        }
    }

    @Override
    public Provider open(ProcessContext context) {
        return new MlProvider(context);
    }
}
