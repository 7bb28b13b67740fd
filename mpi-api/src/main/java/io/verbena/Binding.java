package io.verbena;

import io.verbena.api.CommHandles;
import io.verbena.api.ProcessRuntime;
import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import io.verbena.runtime.CollectiveCalls;
import io.verbena.runtime.CommHandle;
import io.verbena.runtime.MpiRuntime;
import io.verbena.runtime.ValueCollectives;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.value.ValueMessages;
import java.util.Objects;
import java.util.function.Supplier;
import mpi.AttributeDeleter;
import mpi.Comm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import org.jspecify.annotations.Nullable;

/**
 * What all {@link Communicator}s of one {@code mpi.Comm} share. It is an attribute of that, and so learns when that is freed,
 * by either API or by Finalize.
 */
@Hot(onFirstUse = true)
final class Binding {
    private static int keyval = MPI.KEYVAL_INVALID;

    final Intracomm comm;
    final int rank;
    final int size;
    final MpiRuntime runtime;
    final ValueMessages messages;
    final CollectiveCalls calls;
    final ValueCollectives collectives;

    /** Guarded by the progress token. */
    private boolean freed;

    private @Nullable BackgroundCollectives background;

    @Hot(onFirstUse = true)
    private static final class Deleter implements AttributeDeleter<Comm> {
        @Override
        public void delete(Comm comm, int keyval, Object binding) throws MPIException {
            ((Binding) binding).free();
        }
    }

    private Binding(Intracomm comm, CommHandle handle, MpiRuntime runtime) {
        this.comm = comm;
        this.runtime = runtime;
        rank = handle.rank();
        size = handle.size();
        messages = handle.newValueMessages();
        calls = handle.collectives();
        collectives = handle.newValueCollectives();
    }

    static Binding of(Intracomm comm) {
        MpiRuntime runtime = ProcessRuntime.current();
        if (runtime == null) {
            throw new CommunicationException("this process is in no job; call World.join() first", MPI.ERR_OTHER, null);
        }
        runtime.enter();
        try {
            CommHandle handle = CommHandles.of(comm);
            if (keyval == MPI.KEYVAL_INVALID) {
                keyval = Comm.createKeyval(null, new Deleter());
            }
            if (comm.getAttr(keyval) == null) {
                comm.setAttr(keyval, new Binding(comm, handle, runtime));
            }
            return (Binding) Objects.requireNonNull(comm.getAttr(keyval));
        } catch (MpiError e) {
            throw CommunicationException.of(e);
        } catch (MPIException e) {
            throw CommunicationException.of(e);
        } finally {
            runtime.exit();
        }
    }

    /** Takes the progress token, which {@link #exit} must give back. */
    @Inline
    void enter() {
        runtime.enter();
        if (freed || ProcessRuntime.current() == null) {
            throw closed();
        }
    }

    void exit() {
        runtime.exit();
    }

    /** Runs a call that can afford a lambda. */
    <R extends @Nullable Object> R call(Supplier<R> body) {
        enter();
        try {
            return body.get();
        } catch (MpiError e) {
            throw CommunicationException.of(e);
        } finally {
            exit();
        }
    }

    @Cold
    private CommunicationException closed() {
        runtime.exit();
        return new CommunicationException(
                "the communicator has been closed, or the process has left its job", MPI.ERR_COMM, null);
    }

    /** Call with the progress token held, at the same collective call on every rank. */
    BackgroundCollectives background() {
        if (background == null) {
            background = new BackgroundCollectives(comm);
        }
        return background;
    }

    private void free() throws MPIException {
        freed = true;
        if (background != null) {
            background.free();
        }
    }
}
