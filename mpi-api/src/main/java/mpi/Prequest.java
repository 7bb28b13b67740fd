package mpi;

import io.verbena.platform.jit.Hot;
import io.verbena.runtime.MpiRuntime;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.p2p.PointToPoint;
import io.verbena.runtime.p2p.SendMode;
import org.jspecify.annotations.Nullable;

/** A send or receive whose arguments are fixed, and that can be started again each time it has been completed. */
@Hot(onFirstUse = true)
public final class Prequest extends Request {
    private final PointToPoint messages;
    private @Nullable Object buffer;
    private final long count;
    private final TypeMap type;
    private final int rank;
    private final int tag;

    /** Null for a receive. */
    private final @Nullable SendMode mode;

    private boolean freed;

    Prequest(
            PointToPoint messages,
            @Nullable Object buffer,
            long count,
            TypeMap type,
            int rank,
            int tag,
            @Nullable SendMode mode,
            ErrorRoute errors) {
        super(null, errors);
        this.messages = messages;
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
        MpiRuntime runtime = Calls.enter();
        try {
            if (freed || operation != null) {
                throw new MpiError(
                        ErrorClass.REQUEST,
                        freed
                                ? "the request has been freed"
                                : "the request is active; wait for it before starting it again");
            }
            operation = runtime.requests.adopt(
                    mode == null
                            ? messages.startReceive(buffer, count, type, rank, tag, false)
                            : messages.startSend(mode, buffer, count, type, rank, tag, false));
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            runtime.exit();
        }
    }

    /** Starts each request, in order. */
    @Hot(apart = true)
    public static void startAll(Prequest[] requests) throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            for (Prequest request : RequestArrays.check(requests)) {
                request.start();
            }
        } catch (MpiError e) {
            throw Calls.raise(e);
        } finally {
            runtime.exit();
        }
    }

    /** Tells whether the request has been freed. */
    @Override
    public boolean isNull() {
        return freed;
    }

    @Override
    void abandon(MpiRuntime runtime) {
        super.abandon(runtime);
        buffer = null;
        freed = true;
    }
}
