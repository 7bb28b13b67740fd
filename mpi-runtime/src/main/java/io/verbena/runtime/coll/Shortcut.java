package io.verbena.runtime.coll;

import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.op.PredefinedOp;
import io.verbena.runtime.progress.ProgressEngine;
import java.lang.foreign.MemorySegment;

/**
 * A short blocking allreduce that runs without a {@link Call}, since planning it would take longer than doing it. It
 * meets the planned form on other ranks, so each rank may decide for itself which of the two to take.
 */
public interface Shortcut {
    /** The most bytes that it takes. */
    long largest();

    /** Reduces one run of bytes and waits for the result. No other call may be in flight on the communicator. */
    void allreduce(
            ProgressEngine engine, MemorySegment in, MemorySegment out, long count, TypeMap type, PredefinedOp op);
}
