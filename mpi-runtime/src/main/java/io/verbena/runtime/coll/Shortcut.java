package io.verbena.runtime.coll;

import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.op.PredefinedOp;
import io.verbena.runtime.progress.ProgressEngine;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import java.lang.foreign.MemorySegment;

/**
 * A short blocking allreduce that runs without a {@link Call}, since planning it would take longer than doing it. It
 * meets the planned form on other ranks, so each rank may decide for itself which of the two to take.
 */
public abstract class Shortcut extends Operation {
    /** The most bytes that it takes. */
    protected abstract long largest();

    /** Reduces one run of bytes and waits for the result. No other call may be in flight on the communicator. */
    protected abstract void allreduce(
            ProgressEngine engine, MemorySegment in, MemorySegment out, long count, TypeMap type, PredefinedOp op);

    /** Ends one use as an operation, which it is only so that a stuck job can say what the rank waits for. */
    final void finish() {
        complete(Outcome.OK);
        release();
    }
}
