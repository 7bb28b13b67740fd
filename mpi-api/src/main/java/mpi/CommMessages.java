package mpi;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import io.verbena.runtime.buffer.StagedCopy;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.p2p.PointToPoint;
import io.verbena.runtime.p2p.SendMode;
import io.verbena.spi.pml.Envelope;
import io.verbena.spi.progress.Operation;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Blocking point-to-point communication. */
abstract class CommMessages extends CommHandle {
    /** Sends {@code count} elements, and returns when the buffer may be reused, which may be before they are received. */
    public void send(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        sendStandard(buf, count, type, dest, tag);
    }

    /** Like {@link #send(Object, int, Datatype, int, int)}, for any count. */
    public void send(@Nullable Object buf, long count, Datatype type, int dest, int tag) throws MPIException {
        sendStandard(buf, count, type, dest, tag);
    }

    /** Sends, and returns only when a receive has matched the message. */
    public void sSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        sendIn(SendMode.SYNCHRONOUS, buf, count, type, dest, tag);
    }

    /** Like {@link #sSend(Object, int, Datatype, int, int)}, for any count. */
    public void sSend(@Nullable Object buf, long count, Datatype type, int dest, int tag) throws MPIException {
        sendIn(SendMode.SYNCHRONOUS, buf, count, type, dest, tag);
    }

    /** Sends a copy, and returns at once. Copies in flight must fit in what {@link MPI#attachBuffer} has allowed. */
    public void bSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        sendIn(SendMode.BUFFERED, buf, count, type, dest, tag);
    }

    /** Sends to a receive that is known to be posted. It works as a standard send. */
    public void rSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        sendStandard(buf, count, type, dest, tag);
    }

    /** Like {@link #rSend(Object, int, Datatype, int, int)}, for any count. */
    public void rSend(@Nullable Object buf, long count, Datatype type, int dest, int tag) throws MPIException {
        sendStandard(buf, count, type, dest, tag);
    }

    /**
     * Receives a message of at most {@code count} elements. A shorter one leaves the rest of the buffer alone, and a
     * longer one is {@code ERR_TRUNCATE}.
     *
     * @param source a rank, {@code MPI.ANY_SOURCE} or {@code MPI.PROC_NULL}
     * @param tag a tag or {@code MPI.ANY_TAG}
     */
    public Status recv(@Nullable Object buf, int count, Datatype type, int source, int tag) throws MPIException {
        return receive(buf, count, type, source, tag);
    }

    /** Like {@link #recv(Object, int, Datatype, int, int)}, for any count. */
    public Status recv(@Nullable Object buf, long count, Datatype type, int source, int tag) throws MPIException {
        return receive(buf, count, type, source, tag);
    }

    /** Sends and receives at once, so that a ring of such calls cannot deadlock. The buffers must not overlap. */
    public Status sendRecv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            int dest,
            int sendtag,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int source,
            int recvtag)
            throws MPIException {
        return sendRecv(
                sendbuf,
                (long) sendcount,
                sendtype,
                dest,
                sendtag,
                recvbuf,
                (long) recvcount,
                recvtype,
                source,
                recvtag);
    }

    /** Like the other {@code sendRecv}, for any counts. */
    @Hot(apart = true)
    public Status sendRecv(
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            int dest,
            int sendtag,
            @Nullable Object recvbuf,
            long recvcount,
            Datatype recvtype,
            int source,
            int recvtag)
            throws MPIException {
        Library library = Library.enter();
        try {
            return finishReceive(
                    library,
                    library.pointToPoint.exchange(
                            live(),
                            sendbuf,
                            sendcount,
                            Datatype.mapOf(sendtype),
                            dest,
                            sendtag,
                            recvbuf,
                            recvcount,
                            Datatype.mapOf(recvtype),
                            source,
                            recvtag,
                            false));
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            library.exit();
        }
    }

    /** Sends what the buffer holds, and replaces it with what is received. */
    public Status sendRecvReplace(
            @Nullable Object buf, int count, Datatype type, int dest, int sendtag, int source, int recvtag)
            throws MPIException {
        return sendRecvReplace(buf, (long) count, type, dest, sendtag, source, recvtag);
    }

    /** Like the other {@code sendRecvReplace}, for any count. */
    public Status sendRecvReplace(
            @Nullable Object buf, long count, Datatype type, int dest, int sendtag, int source, int recvtag)
            throws MPIException {
        Library library = Library.enter();
        try {
            TypeMap map = Datatype.mapOf(type);
            return finishReceive(
                    library,
                    library.pointToPoint.exchange(
                            live(), buf, count, map, dest, sendtag, buf, count, map, source, recvtag, true));
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            library.exit();
        }
    }

    /** Waits for a message that such a receive would match, and returns its status without receiving it. */
    public Status probe(int source, int tag) throws MPIException {
        return Objects.requireNonNull(look(source, tag, true));
    }

    /** Like {@link #probe}, but returns null at once if there is no such message. */
    public @Nullable Status iProbe(int source, int tag) throws MPIException {
        return look(source, tag, false);
    }

    @Hot(apart = true)
    private void sendStandard(@Nullable Object buf, long count, Datatype type, int dest, int tag) throws MPIException {
        Library library = Library.enter();
        try {
            library.pointToPoint.send(live(), buf, count, Datatype.mapOf(type), dest, tag);
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            library.exit();
        }
    }

    private void sendIn(SendMode mode, @Nullable Object buf, long count, Datatype type, int dest, int tag)
            throws MPIException {
        Library library = Library.enter();
        try {
            PointToPoint messages = library.pointToPoint;
            Operation send = messages.startSend(mode, live(), buf, count, Datatype.mapOf(type), dest, tag, true);
            if (send != null) {
                messages.finish(send, messages.takeCopy());
            }
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            library.exit();
        }
    }

    @Hot(apart = true)
    private Status receive(@Nullable Object buf, long count, Datatype type, int source, int tag) throws MPIException {
        Library library = Library.enter();
        try {
            return finishReceive(
                    library,
                    library.pointToPoint.startReceive(live(), buf, count, Datatype.mapOf(type), source, tag, true));
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            library.exit();
        }
    }

    @Inline
    private static Status finishReceive(Library library, Operation receive) {
        StagedCopy copy = library.pointToPoint.takeCopy();
        library.pointToPoint.awaitReceive(receive, copy);
        Status status = new Status(receive.source(), receive.tag(), receive.bytes());
        PointToPoint.conclude(receive, copy);
        return status;
    }

    private @Nullable Status look(int source, int tag, boolean blocking) throws MPIException {
        Library library = Library.enter();
        try {
            Envelope found = library.pointToPoint.probe(live(), source, tag, false, blocking);
            return found == null ? null : new Status(found);
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            library.exit();
        }
    }
}
