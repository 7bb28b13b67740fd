package mpi;

import io.verbena.platform.jit.Hot;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.p2p.CompletedOperation;
import io.verbena.runtime.p2p.PointToPoint;
import io.verbena.runtime.p2p.SendMode;
import io.verbena.spi.progress.Operation;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** Non-blocking and persistent point-to-point communication. */
abstract class CommRequests extends CommMessages {
    /** Starts a standard send. The buffer must not change until the request is complete. */
    public Request iSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return startSend(SendMode.STANDARD, buf, count, type, dest, tag);
    }

    /** Like {@link #iSend(Buffer, int, Datatype, int, int)}, for any kind of buffer and any count. */
    public Request iSend(@Nullable Object buf, long count, Datatype type, int dest, int tag) throws MPIException {
        return startSend(SendMode.STANDARD, buf, count, type, dest, tag);
    }

    /** Starts a send that is not done until a receive has matched it. */
    public Request isSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return startSend(SendMode.SYNCHRONOUS, buf, count, type, dest, tag);
    }

    /** Like {@link #isSend(Buffer, int, Datatype, int, int)}, for any kind of buffer and any count. */
    public Request isSend(@Nullable Object buf, long count, Datatype type, int dest, int tag) throws MPIException {
        return startSend(SendMode.SYNCHRONOUS, buf, count, type, dest, tag);
    }

    /** Sends a copy, as {@code bSend} does. The request is done at once. */
    public Request ibSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return startSend(SendMode.BUFFERED, buf, count, type, dest, tag);
    }

    /** Like {@link #ibSend(Buffer, int, Datatype, int, int)}, for any kind of buffer and any count. */
    public Request ibSend(@Nullable Object buf, long count, Datatype type, int dest, int tag) throws MPIException {
        return startSend(SendMode.BUFFERED, buf, count, type, dest, tag);
    }

    /** Starts a send to a receive that is known to be posted. It works as a standard send. */
    public Request irSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return startSend(SendMode.STANDARD, buf, count, type, dest, tag);
    }

    /** Like {@link #irSend(Buffer, int, Datatype, int, int)}, for any kind of buffer and any count. */
    public Request irSend(@Nullable Object buf, long count, Datatype type, int dest, int tag) throws MPIException {
        return startSend(SendMode.STANDARD, buf, count, type, dest, tag);
    }

    /** Posts a receive, as {@code recv} does. The buffer holds the message once the request is complete. */
    public Request iRecv(@Nullable Buffer buf, int count, Datatype type, int source, int tag) throws MPIException {
        return startReceive(buf, count, type, source, tag);
    }

    /** Like {@link #iRecv(Buffer, int, Datatype, int, int)}, for any kind of buffer and any count. */
    public Request iRecv(@Nullable Object buf, long count, Datatype type, int source, int tag) throws MPIException {
        return startReceive(buf, count, type, source, tag);
    }

    /** Makes an inactive request that works as {@code iSend} each time it is started. */
    public Prequest sendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return prepare(SendMode.STANDARD, buf, count, type, dest, tag);
    }

    /** Like {@link #sendInit(Buffer, int, Datatype, int, int)}, for any kind of buffer and any count. */
    public Prequest sendInit(@Nullable Object buf, long count, Datatype type, int dest, int tag) throws MPIException {
        return prepare(SendMode.STANDARD, buf, count, type, dest, tag);
    }

    /** Makes an inactive request that works as {@code isSend} each time it is started. */
    public Prequest sSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return prepare(SendMode.SYNCHRONOUS, buf, count, type, dest, tag);
    }

    /** Like {@link #sSendInit(Buffer, int, Datatype, int, int)}, for any kind of buffer and any count. */
    public Prequest sSendInit(@Nullable Object buf, long count, Datatype type, int dest, int tag) throws MPIException {
        return prepare(SendMode.SYNCHRONOUS, buf, count, type, dest, tag);
    }

    /** Makes an inactive request that works as {@code ibSend} each time it is started. */
    public Prequest bSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return prepare(SendMode.BUFFERED, buf, count, type, dest, tag);
    }

    /** Like {@link #bSendInit(Buffer, int, Datatype, int, int)}, for any kind of buffer and any count. */
    public Prequest bSendInit(@Nullable Object buf, long count, Datatype type, int dest, int tag) throws MPIException {
        return prepare(SendMode.BUFFERED, buf, count, type, dest, tag);
    }

    /** Makes an inactive request that works as {@code irSend} each time it is started. */
    public Prequest rSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return prepare(SendMode.STANDARD, buf, count, type, dest, tag);
    }

    /** Like {@link #rSendInit(Buffer, int, Datatype, int, int)}, for any kind of buffer and any count. */
    public Prequest rSendInit(@Nullable Object buf, long count, Datatype type, int dest, int tag) throws MPIException {
        return prepare(SendMode.STANDARD, buf, count, type, dest, tag);
    }

    /** Makes an inactive request that works as {@code iRecv} each time it is started. */
    public Prequest recvInit(@Nullable Buffer buf, int count, Datatype type, int source, int tag) throws MPIException {
        return prepare(null, buf, count, type, source, tag);
    }

    /** Like {@link #recvInit(Buffer, int, Datatype, int, int)}, for any kind of buffer and any count. */
    public Prequest recvInit(@Nullable Object buf, long count, Datatype type, int source, int tag) throws MPIException {
        return prepare(null, buf, count, type, source, tag);
    }

    @Hot(apart = true)
    private Request startSend(SendMode mode, @Nullable Object buf, long count, Datatype type, int dest, int tag)
            throws MPIException {
        Library library = Library.enter();
        try {
            PointToPoint messages = library.pointToPoint;
            Operation send = messages.startSend(mode, live(), buf, count, Datatype.mapOf(type), dest, tag, false);
            return new Request(send == null ? CompletedOperation.OPERATION : send, messages.takeCopy(), errors);
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            library.exit();
        }
    }

    @Hot(apart = true)
    private Request startReceive(@Nullable Object buf, long count, Datatype type, int source, int tag)
            throws MPIException {
        Library library = Library.enter();
        try {
            PointToPoint messages = library.pointToPoint;
            Operation receive = messages.startReceive(live(), buf, count, Datatype.mapOf(type), source, tag, false);
            return new Request(receive, messages.takeCopy(), errors);
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            library.exit();
        }
    }

    private Prequest prepare(
            @Nullable SendMode mode, @Nullable Object buf, long count, Datatype type, int rank, int tag)
            throws MPIException {
        Library library = Library.enter();
        try {
            PointToPoint messages = library.pointToPoint;
            TypeMap map = Datatype.mapOf(type);
            if (mode == null) {
                messages.checkReceive(live(), buf, count, map, rank, tag);
            } else {
                messages.checkSend(live(), buf, count, map, rank, tag);
            }
            return new Prequest(live(), buf, count, map, rank, tag, mode, errors);
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            library.exit();
        }
    }
}
