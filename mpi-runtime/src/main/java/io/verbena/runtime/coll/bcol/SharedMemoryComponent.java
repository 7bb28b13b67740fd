package io.verbena.runtime.coll.bcol;

import io.verbena.mca.Param;
import io.verbena.spi.job.ProcessContext;
import java.util.List;

/** {@code basesmuma}: steps straight on shared memory. */
public final class SharedMemoryComponent implements BcolComponent {
    public static final String NAME = "basesmuma";

    static final Param<Long> SLOT_SIZE = Param.size("bcol_basesmuma_slot_size")
            .defaultValue("256k")
            .range("1k", "16m")
            .level(6)
            .help("Bytes that a rank passes through shared memory in one round of a collective. On a host with"
                    + " many ranks it shrinks, as far as 64k, to suit bcol_basesmuma_max_memory.");

    static final Param<Integer> SLOTS = Param.integer("bcol_basesmuma_slots")
            .defaultValue(4)
            .range(4, 256)
            .level(6)
            .help("Slots a rank in each subgroup, and so the rounds by which it may run ahead of the slowest.");

    static final Param<Long> SMALL = Param.size("bcol_basesmuma_small_message")
            .defaultValue("4k")
            .level(6)
            .help("A reduction is done whole by each rank that wants it, in one round, if the other ranks' data is at"
                    + " most this much in all. Larger ones are shared out.");

    static final Param<Long> HOST_LIMIT = Param.size("bcol_basesmuma_max_memory")
            .defaultValue("32m")
            .level(5)
            .help("Shared memory for the collectives of all communicators on a host. A rank's first subgroup always"
                    + " gets some; those that would go over its share of this limit use messages.");

    /** Called by {@link java.util.ServiceLoader}. */
    public SharedMemoryComponent() {}

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public List<Param<?>> parameters() {
        return List.of(SLOT_SIZE, SLOTS, SMALL, HOST_LIMIT);
    }

    @Override
    public boolean needsOneHost() {
        return true;
    }

    @Override
    public Factory open(ProcessContext context) {
        return new SharedMemoryPool(context);
    }
}
