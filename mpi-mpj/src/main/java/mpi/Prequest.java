package mpi;

import io.verbena.platform.jit.Hot;
import io.verbena.runtime.MpiRuntime;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.p2p.SendMode;
import org.jspecify.annotations.Nullable;

/** A send or receive that can be started again and again. */
@Hot(onFirstUse = true)
public class Prequest extends Request {
    private final Comm comm;
    private final @Nullable SendMode mode;
    private final @Nullable Object buffer;
    private final int offset;
    private final int count;
    private final Datatype type;
    private final int rank;
    private final int tag;

    /** A receive has no mode. */
    Prequest(
            Comm comm,
            @Nullable SendMode mode,
            @Nullable Object buffer,
            int offset,
            int count,
            Datatype type,
            int rank,
            int tag) {
        super(null, mode == null ? type : null, count);
        this.comm = comm;
        this.mode = mode;
        this.buffer = buffer;
        this.offset = offset;
        this.count = count;
        this.type = type;
        this.rank = rank;
        this.tag = tag;
    }

    /** Starts it. The last start must have been completed. */
    @Hot(apart = true)
    public void Start() throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            if (operation != null && mode != null && operation.isDone()) {
                // Programs for MPJ Express need not wait for a short send.
                Wait();
            }
            if (operation != null) {
                throw new MpiError(ErrorClass.REQUEST, "the request is active; wait for it before starting it again");
            }
            operation = runtime.requests.adopt(
                    mode == null
                            ? comm.startReceive(buffer, offset, count, type, rank, tag, false)
                            : comm.startSend(mode, buffer, offset, count, type, rank, tag));
        } catch (MpiError e) {
            throw Calls.raise(e);
        } finally {
            runtime.exit();
        }
    }

    /** Starts each that is not null. */
    @Hot(apart = true)
    public static void Startall(Prequest[] requests) throws MPIException {
        for (Prequest request : requests) {
            if (request != null) {
                request.Start();
            }
        }
    }
}
