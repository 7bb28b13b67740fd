package mpi;

import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.runtime.MpiRuntime;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.p2p.PointToPoint;
import io.verbena.runtime.p2p.SendMode;
import io.verbena.runtime.partitioned.PartitionedReceive;
import io.verbena.runtime.partitioned.PartitionedSend;
import io.verbena.runtime.persistent.PersistentOperation;
import org.jspecify.annotations.Nullable;

/**
 * A send, a receive or a collective whose arguments are fixed, and that can be started again each time it has been completed.
 *
 * <p>The call that makes a persistent collective, such as {@link Comm#barrierInit}, is itself collective, and waits for the
 * other ranks. Every rank must then start the request equally often, but may start several in any order. It matches no
 * other kind of call. Its arrays of counts, its datatypes and its operation may be changed or freed at once.
 */
@Hot(onFirstUse = true)
public sealed class Prequest extends Request permits PreparedRequest {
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

    /** For a subclass that starts something else. */
    Prequest(PointToPoint messages, ErrorRoute errors) {
        this(messages, null, 0, TypeMap.BYTE, MPI.PROC_NULL, 0, null, errors);
    }

    /** Starts the operation with what the buffer holds now. The request must be inactive. */
    @Hot(apart = true)
    public void start() throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            if (freed || operation != null) {
                throw cannotStart();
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

    /**
     * Says that a partition of an active {@link Comm#psendInit} may be sent, after which it must not change until the
     * request is complete. Each is marked once after each start, in any order and from any thread.
     */
    public final void pready(int partition) throws MPIException {
        preadyRange(partition, partition);
    }

    /** Marks the partitions from {@code low} to {@code high}, both included. They travel as one message. */
    public final void preadyRange(int low, int high) throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            partitionedSend().markReady(low, high);
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            runtime.exit();
        }
    }

    /** Marks each partition in a list. Adjacent ones travel as one message. */
    public final void preadyList(int[] partitions) throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            partitionedSend().markReady(Arguments.given(partitions, "the array of partitions"));
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            runtime.exit();
        }
    }

    /**
     * Tells whether a partition of a {@link Comm#precvInit} is in the buffer, where it may then be read. The request must
     * still be completed. One that is inactive or freed says true.
     */
    public final boolean parrived(int partition) throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            if (prepared() instanceof PartitionedReceive receive) {
                return receive.hasArrived(partition);
            }
            if (freed) {
                return true;
            }
            throw new MpiError(ErrorClass.REQUEST, "the request is no partitioned receive; make it with precvInit");
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            runtime.exit();
        }
    }

    private PartitionedSend partitionedSend() {
        if (prepared() instanceof PartitionedSend send) {
            return send;
        }
        throw freed
                ? cannotStart()
                : new MpiError(ErrorClass.REQUEST, "the request is no partitioned send; make it with psendInit");
    }

    /** The runtime's operation, unless each start makes a new one or the request has been freed. */
    @Nullable
    PersistentOperation prepared() {
        return null;
    }

    @Cold
    final MpiError cannotStart() {
        return new MpiError(
                ErrorClass.REQUEST,
                freed ? "the request has been freed" : "the request is active; wait for it before starting it again");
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
