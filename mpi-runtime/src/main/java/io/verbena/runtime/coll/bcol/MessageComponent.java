package io.verbena.runtime.coll.bcol;

import io.verbena.mca.Param;
import io.verbena.spi.job.ProcessContext;
import java.util.List;

/** {@code ptpcoll}: steps over the PML. */
public final class MessageComponent implements BcolComponent {
    public static final String NAME = "ptpcoll";

    private static final Param<Long> SMALL = Param.size("bcol_ptpcoll_small_message")
            .defaultValue("16k")
            .level(6)
            .help("Largest message for which a level that uses ptpcoll takes the algorithm with the fewest rounds.");

    private static final Param<Integer> FEW = Param.integer("bcol_ptpcoll_small_group")
            .defaultValue(8)
            .range(1, Integer.MAX_VALUE)
            .level(6)
            .help("Most members of a level that uses ptpcoll who exchange the parts of a long allreduce directly.");

    /** Called by {@link java.util.ServiceLoader}. */
    public MessageComponent() {}

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public List<Param<?>> parameters() {
        return List.of(SMALL, FEW);
    }

    @Override
    public boolean needsOneHost() {
        return false;
    }

    @Override
    public Factory open(ProcessContext context) {
        return new MessageSteps(
                context.settings().get(SMALL), context.settings().get(FEW));
    }
}
