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

    /** Called by {@link java.util.ServiceLoader}. */
    public MessageComponent() {}

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public List<Param<?>> parameters() {
        return List.of(SMALL);
    }

    @Override
    public boolean needsOneHost() {
        return false;
    }

    @Override
    public Factory open(ProcessContext context) {
        return new MessageSteps(context.settings().get(SMALL));
    }
}
