package io.verbena.runtime.osc;

import io.verbena.mca.Declarations;
import io.verbena.mca.Framework;
import io.verbena.mca.Param;
import java.util.List;

/** Declares the {@code osc} framework. */
public final class OscDeclarations implements Declarations {
    static final Framework<OscComponent> OSC =
            Framework.of("osc", OscComponent.class, "Ways to reach the memory of a window.");

    static final Param<Long> PIECE_SIZE = Param.size("osc_base_piece_size")
            .defaultValue("128k")
            .range("16", "16m")
            .level(6)
            .help("Bytes moved at a time by an accumulate, or by a put or get whose datatypes have gaps.");

    static final Param<Integer> MAX_PENDING = Param.integer("osc_base_max_pending")
            .defaultValue(64)
            .range(1, 1_000_000)
            .level(6)
            .help("Pieces under way to one target, above which a one-sided call waits for some to finish.");

    static final Param<Boolean> ATOMIC_LOCKS = Param.bool("osc_base_atomic_locks")
            .defaultValue(true)
            .level(5)
            .help(
                    "Where UCX has atomic operations, take locks by them, and do the accumulates of passive epochs at the origin. Turned off, the target does both, which is quicker for many short accumulates if it is in MPI to answer.");

    /** Called by {@link java.util.ServiceLoader}. */
    public OscDeclarations() {}

    @Override
    public List<Framework<?>> frameworks() {
        return List.of(OSC);
    }

    @Override
    public List<Param<?>> parameters() {
        return List.of(PIECE_SIZE, MAX_PENDING, ATOMIC_LOCKS);
    }
}
