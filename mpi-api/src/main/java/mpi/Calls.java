package mpi;

import io.verbena.api.ProcessRuntime;
import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import io.verbena.runtime.MpiRuntime;
import io.verbena.runtime.error.MpiError;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The way from a call of this package into the {@link MpiRuntime}, and the way of its errors back. */
@Hot
final class Calls {
    /** Numbers the attribute keys of all kinds of handle. */
    static final AtomicInteger KEYVALS_MADE = new AtomicInteger();

    /** The body of a call. It runs with the progress token held, and may throw {@link MpiError}. */
    interface Body<A, T extends @Nullable Object> {
        T run(A subject) throws MPIException;
    }

    /** A {@link Body} without a result. */
    interface Action<A> {
        void run(A subject) throws MPIException;
    }

    private Calls() {}

    static boolean isRunning() {
        return ProcessRuntime.wasStarted() && ProcessRuntime.current() != null;
    }

    /** Returns the runtime without taking the progress token, for a call that touches nothing shared. */
    static MpiRuntime get() throws MPIException {
        MpiRuntime runtime = ProcessRuntime.current();
        if (runtime == null) {
            throw notRunning();
        }
        return runtime;
    }

    /** The runtime, for code that runs inside a call. */
    static MpiRuntime running() {
        return Objects.requireNonNull(ProcessRuntime.current());
    }

    /** Takes the progress token, which {@link MpiRuntime#exit} must give back. */
    @Inline
    static MpiRuntime enter() throws MPIException {
        MpiRuntime runtime = ProcessRuntime.current();
        if (runtime == null) {
            throw notRunning();
        }
        runtime.enter();
        return runtime;
    }

    /** Runs a call whose speed does not matter, and whose errors concern no handle. */
    static <T extends @Nullable Object> T call(Body<MpiRuntime, T> body) throws MPIException {
        MpiRuntime runtime = enter();
        try {
            return body.run(runtime);
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            runtime.exit();
        }
    }

    /** Like {@link #call}, without a result. */
    static void run(Action<MpiRuntime> body) throws MPIException {
        call(runtime -> {
            body.run(runtime);
            return body;
        });
    }

    /** Runs a call that needs no runtime, and so works before Init and after Finalize. The body does its own locking. */
    static <T extends @Nullable Object> T anyTime(Supplier<T> body) throws MPIException {
        try {
            return body.get();
        } catch (MpiError e) {
            throw raise(e);
        }
    }

    /** Like {@link #anyTime}, without a result. */
    static void runAnyTime(Runnable body) throws MPIException {
        anyTime(() -> {
            body.run();
            return body;
        });
    }

    /** Runs the collective end of a window or a file, unless MPI has been finalized. */
    static void closing(MpiRuntime.Closing<MPIException> body) throws MPIException {
        MpiRuntime runtime = ProcessRuntime.current();
        if (runtime != null) {
            runtime.closing(body);
        }
    }

    /** Passes an error that concerns no communicator, window, file or session to its handler. */
    @Cold
    static MPIException raise(MpiError error) {
        return isRunning() ? Environment.raise(error) : new MPIException(error);
    }

    @Cold
    static MPIException notRunning() {
        return new MPIException(
                Environment.isInitialized()
                        ? "MPI has been finalized, and cannot be used again"
                        : "MPI is not initialized; call MPI.Init first");
    }
}
