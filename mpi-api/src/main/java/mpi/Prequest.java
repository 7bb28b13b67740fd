package mpi;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import io.verbena.runtime.comm.Communicator;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.p2p.CompletedOperation;
import io.verbena.runtime.p2p.PointToPoint;
import io.verbena.runtime.p2p.SendMode;
import io.verbena.spi.progress.Operation;
import org.jspecify.annotations.Nullable;

/** A send or receive whose arguments are fixed, and that can be started again each time it has been completed. */
@Hot(onFirstUse = true)
public final class Prequest extends Request {
    private final Communicator communicator;
    private @Nullable Object buffer;
    private final long count;
    private final TypeMap type;
    private final int rank;
    private final int tag;

    /** Null for a receive. */
    private final @Nullable SendMode mode;

    private boolean freed;

    Prequest(
            Communicator communicator,
            @Nullable Object buffer,
            long count,
            TypeMap type,
            int rank,
            int tag,
            @Nullable SendMode mode,
            ErrorRoute errors) {
        super(null, null, errors);
        this.communicator = communicator;
        this.buffer = buffer;
        this.count = count;
        this.type = type;
        this.rank = rank;
        this.tag = tag;
        this.mode = mode;
    }

    /** Starts the operation with what the buffer holds now. The request must be inactive. */
    @Hot(apart = true)
    public void start() throws MPIException {
        Library library = Library.enter();
        try {
            if (freed || operation != null) {
                throw new MpiError(
                        ErrorClass.REQUEST,
                        freed
                                ? "the request has been freed"
                                : "the request is active; wait for it before starting it again");
            }
            Operation started = begin(library.pointToPoint);
            operation = started == null ? CompletedOperation.OPERATION : started;
            epilogue = library.pointToPoint.takeCopy();
            OpenRequests.add(this);
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            library.exit();
        }
    }

    /** Starts each request, in order. */
    @Hot(apart = true)
    public static void startAll(Prequest[] requests) throws MPIException {
        Library library = Library.enter();
        try {
            RequestArrays.check(requests);
            for (Prequest request : requests) {
                request.start();
            }
        } finally {
            library.exit();
        }
    }

    /** Tells whether the request has been freed. */
    @Override
    public boolean isNull() {
        return freed;
    }

    @Override
    void abandon() {
        super.abandon();
        buffer = null;
        freed = true;
    }

    @Inline
    private @Nullable Operation begin(PointToPoint messages) {
        return mode == null
                ? messages.startReceive(communicator, buffer, count, type, rank, tag, false)
                : messages.startSend(mode, communicator, buffer, count, type, rank, tag, false);
    }
}
