package io.verbena.runtime.p2p;

import io.verbena.platform.jit.Hot;
import io.verbena.runtime.comm.Communicator;
import io.verbena.spi.pml.Envelope;
import io.verbena.spi.pml.Pml;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;

/** An operation that had nothing left to do. One object serves every such case, however often it is released. */
@Hot
public final class CompletedOperation extends Operation implements Envelope {
    private static final CompletedOperation INSTANCE = new CompletedOperation();

    /** Its status is that of a receive from {@code PROC_NULL}. */
    public static final Operation OPERATION = INSTANCE;

    /** What a probe of {@code PROC_NULL} finds. */
    public static final Envelope ENVELOPE = INSTANCE;

    private CompletedOperation() {
        setStatus(Communicator.PROC_NULL, Pml.ANY, 0);
        complete(Outcome.OK);
    }

    @Override
    @Hot
    protected void recycle() {
        complete(Outcome.OK);
    }
}
