package io.verbena.runtime.partitioned;

import io.verbena.runtime.comm.CommCore;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.persistent.PersistentDriver;
import io.verbena.runtime.persistent.PersistentOperation;
import io.verbena.runtime.progress.ProgressEngine;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.pml.Pml;
import io.verbena.spi.progress.Epilogue;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import io.verbena.spi.progress.Purpose;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * One end of a partitioned send and receive. The receiver reserves a context for the pair.
 *
 * <pre>
 * sender                                  receiver
 *   | &lt;--- invitation: context, bytes ------ |   at Init, with the application's tag, so the two pair up in order
 *   | ---- shape: partitions, their bytes -&gt; |   in the first run; this and all that follows is on that context
 *   | ---- adjacent partitions ------------&gt; |   as they become ready, with the first one's number as the tag
 * </pre>
 *
 * <p>Messages keep their order, so a run is over at the receiver when it has taken as many bytes as its buffer has.
 */
public abstract class PartitionedTransfer extends PersistentOperation implements Epilogue {
    static final int SHAPE_TAG = 0;

    final CommCore comm;
    final Pml pml;
    final ProgressEngine engine;
    final PartitionedBuffer buffer;
    final int peer;
    final int tag;

    /** The other end's invitation or shape. */
    final long[] note = new long[2];

    /** The receive of that, until it is done. */
    @Nullable
    Operation hearing;

    /** Why the two ends cannot pair up. */
    @Nullable
    MpiError mismatch;

    /** How the run is going to end. */
    Outcome result = Outcome.OK;

    private Outcome heard = Outcome.OK;

    PartitionedTransfer(PersistentDriver driver, CommCore comm, PartitionedBuffer buffer, int peer, int tag) {
        super(driver);
        this.comm = comm;
        this.buffer = buffer;
        this.peer = peer;
        this.tag = tag;
        pml = comm.instance().pml();
        engine = comm.instance().engine();
    }

    static Payload payloadOf(long... words) {
        return Payload.of(MemorySegment.ofArray(words));
    }

    /** Called once, when the {@link #note} has come. */
    abstract void onNote();

    /** Takes in the note and any failure, and returns whether the run may move data. */
    final boolean mayMove() {
        if (hearing != null && hearing.isDone()) {
            heard = hearing.outcome();
            hearing.release();
            hearing = null;
            if (heard == Outcome.OK) {
                onNote();
            }
        }
        fail(heard);
        return hearing == null && heard == Outcome.OK && mismatch == null;
    }

    /** What the communicator has in store for messages to and from the peer. */
    final Outcome outlook() {
        return peer == CommCore.PROC_NULL ? Outcome.OK : comm.outlookFor(peer);
    }

    /** Keeps an outcome, if it is the first failure. */
    final void fail(Outcome outcome) {
        result = result == Outcome.OK ? outcome : result;
    }

    final void waitsFor(Purpose.Kind kind) {
        madeFor(kind, comm.context(CommCore.POINT_TO_POINT), peer, tag);
    }

    final void checkSizes(long sent, long room) {
        if (sent != room) {
            mismatch = new MpiError(
                    sent > room ? ErrorClass.TRUNCATE : ErrorClass.COUNT,
                    "the partitioned send with tag " + tag + " has " + sent + " bytes, and its receive " + room
                            + "; partitions times count must come to the same at both ends");
        }
    }

    @Override
    public void run(Operation done) {
        if (mismatch != null) {
            throw mismatch;
        }
    }
}
