package io.verbena.runtime.p2p;

import io.verbena.platform.jit.Hot;
import io.verbena.runtime.comm.CommCore;
import io.verbena.spi.pml.Envelope;
import io.verbena.spi.pml.Pml;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;

/** An operation that has nothing left to do. One object serves for many, however often it is released. */
@Hot
public final class CompletedOperation extends Operation implements Envelope {
    /** Its status is that of a receive from {@code PROC_NULL}. */
    public CompletedOperation(Outcome outcome) {
        setStatus(CommCore.PROC_NULL, Pml.ANY, 0);
        complete(outcome);
    }

    @Override
    @Hot
    protected void recycle() {
        complete(outcome());
    }
}
