package io.verbena.runtime.coll.bcol;

import io.verbena.runtime.coll.CollFastPath;
import io.verbena.runtime.coll.schedule.Blocks;
import io.verbena.runtime.coll.schedule.Lane;
import org.jspecify.annotations.Nullable;

/**
 * The collectives of one subgroup. Each method writes steps to a lane among the subgroup, after which its result is
 * complete and its buffers are free. Every member calls the same methods in the same order.
 *
 * <p>{@link #bcast} and {@link #fanOut} progress independently of the rest, so they may have a lane of their own.
 */
public interface Steps {
    /** How many times {@link #setUp} is called. */
    int SET_UP_PHASES = 2;

    /** Writes one phase of the set-up. The steps of each have run before the next is asked for. */
    default void setUp(Lane lane, int phase) {}

    /** Ends the set-up, and returns on every member alike whether it has worked. If not, nothing needs closing. */
    default boolean finishSetUp() {
        return true;
    }

    /** The component's name. */
    String name();

    void barrier(Lane lane);

    /** Member 0 goes on once all have come. */
    void fanIn(Lane lane);

    /** All go on once member 0 has come. */
    void fanOut(Lane lane);

    void bcast(Lane lane, long data, long bytes, int root);

    /** For a commutative operation. Only the root's {@code out} matters, and it may be {@code in}. */
    void reduce(Lane lane, long in, long out, long bytes, int root);

    /** For a commutative operation; {@code out} may be {@code in}. */
    void allreduce(Lane lane, long in, long out, long bytes);

    /** A faster way to calls with blocks of at most {@code limit} bytes, if there is one. */
    default @Nullable CollFastPath fastPath(long limit) {
        return null;
    }

    /** Brings each member's block, which is in its place, to the same place in member 0. */
    void gather(Lane lane, long data, Blocks blocks);

    /** Brings each member's block, which is in its place, to the same place in every member. */
    void allgather(Lane lane, long data, Blocks blocks);

    default void close() {}
}
