package mpi;

import io.verbena.runtime.MpiRuntime;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.p2p.PointToPoint;
import io.verbena.spi.pml.Envelope;
import io.verbena.spi.progress.Operation;
import java.nio.Buffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A message that a probe has taken out of matching, so that no other thread's receive can get it. */
public final class Message {
    private @Nullable Envelope claimed;
    private @Nullable PointToPoint messages;
    private @Nullable ErrorRoute errors;

    /** Makes a null handle, for a probe to fill. */
    public Message() {}

    /** Tells whether the handle holds no message. */
    public boolean isNull() {
        return claimed == null;
    }

    /** Tells whether the handle comes from probing {@code MPI.PROC_NULL}. */
    public boolean isNoProc() {
        return claimed != null && claimed.source() == MPI.PROC_NULL;
    }

    /** Waits for a matching message, takes it into this handle, and returns its status. */
    public Status mProbe(int source, int tag, Comm comm) throws MPIException {
        return Objects.requireNonNull(claim(source, tag, comm, true));
    }

    /** Like {@link #mProbe}, but returns null at once if there is no such message. */
    public @Nullable Status imProbe(int source, int tag, Comm comm) throws MPIException {
        return claim(source, tag, comm, false);
    }

    /** Receives the message, and makes the handle null. */
    public Status mRecv(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return mRecv(buf, (long) count, type);
    }

    /** Like {@link #mRecv(Object, int, Datatype)}, for any count. */
    public Status mRecv(@Nullable Object buf, long count, Datatype type) throws MPIException {
        return receive(buf, count, type, true).finishUninterruptibly();
    }

    /** Starts to receive the message, and makes the handle null. */
    public Request imRecv(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return receive(buf, count, type, false);
    }

    /** Like {@link #imRecv(Buffer, int, Datatype)}, for any kind of buffer and any count. */
    public Request imRecv(@Nullable Object buf, long count, Datatype type) throws MPIException {
        return receive(buf, count, type, false);
    }

    private @Nullable Status claim(int source, int tag, Comm comm, boolean blocking) throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            errors = comm == null ? null : comm.errors;
            PointToPoint owner = Comm.handleOf(comm).messages;
            Envelope found = owner.probe(source, tag, true, blocking);
            if (found == null) {
                return null;
            }
            claimed = found;
            messages = owner;
            return new Status(found);
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            runtime.exit();
        }
    }

    private Request receive(@Nullable Object buf, long count, Datatype type, boolean blocking) throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            Envelope message = claimed;
            if (message == null || messages == null) {
                throw new MpiError(ErrorClass.REQUEST, "the handle holds no message; fill it with mProbe or imProbe");
            }
            Operation receive = messages.startReceive(message, buf, count, Datatype.mapOf(type), blocking);
            claimed = null;
            return new Request(runtime.requests.adopt(receive), errors);
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            runtime.exit();
        }
    }

    private MPIException raise(MpiError error) {
        return errors == null ? Calls.raise(error) : errors.raise(error);
    }
}
