package mpi;

import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.runtime.coll.CollRuntime;
import io.verbena.runtime.comm.Communicators;
import io.verbena.runtime.diagnosis.CloseGuard;
import io.verbena.runtime.diagnosis.Watchdog;
import io.verbena.runtime.dynamic.DynamicProcesses;
import io.verbena.runtime.error.ErrorCodes;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.instance.Instance;
import io.verbena.runtime.io.IoRuntime;
import io.verbena.runtime.osc.OscRuntime;
import io.verbena.runtime.p2p.PointToPoint;
import io.verbena.runtime.progress.ProgressEngine;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The state of the library between Init and Finalize, and the one door into it. Every call goes:
 *
 * <pre>{@code
 * Library library = Library.enter();
 * try {
 *     ...
 * } catch (MpiError e) {
 *     throw errors.raise(e); // or Library.raise(e), if no communicator, window or file is concerned
 * } finally {
 *     library.exit();
 * }
 * }</pre>
 */
@Hot
final class Library {
    static final ErrorCodes ERROR_CODES = new ErrorCodes();

    /** Not volatile: a thread that calls MPI has been told by the application that Init is over. */
    private static @Nullable Library running;

    private static volatile boolean started;

    final Instance instance;
    final ProgressEngine engine;
    final Communicators communicators;
    final PointToPoint pointToPoint;
    final CollRuntime collectives;
    final CloseGuard closeGuard;
    private final Watchdog watchdog;
    private final ErrorRoute worldErrors;
    private @Nullable Futures futures;
    private @Nullable DynamicProcesses connections;
    private @Nullable OscRuntime windows;
    private @Nullable IoRuntime files;
    private @Nullable MPIException strayError;

    /** The body of a call. It runs with the progress token held, and may throw {@link MpiError}. */
    interface Call<T extends @Nullable Object> {
        T run(Library library) throws MPIException;
    }

    /** A {@link Call} without a result. */
    interface Action {
        void run(Library library) throws MPIException;
    }

    private Library(Instance instance, ErrorRoute worldErrors) {
        this.instance = instance;
        this.worldErrors = worldErrors;
        engine = instance.engine();
        communicators = new Communicators(instance);
        pointToPoint = new PointToPoint(instance);
        watchdog = new Watchdog(instance, communicators);
        closeGuard = watchdog.closeGuard();
        collectives = new CollRuntime(instance.context(), instance.pml(), engine, instance.buffers());
        communicators.beforeReserving(collectives.strays());
    }

    static Library open(Instance instance, ErrorRoute worldErrors) {
        Library library = new Library(instance, worldErrors);
        library.watchdog.start();
        if (instance.isChecked()) {
            OpenRequests.track();
        }
        running = library;
        started = true;
        return library;
    }

    /** Leaves the job. Call with the progress token held. */
    void close() throws MPIException {
        pointToPoint.bufferedSends().detach();
        if (futures != null) {
            futures.close();
        }
        if (connections != null) {
            connections.close();
        }
        instance.finish(this::reportStrays);
        watchdog.finish();
        if (connections != null) {
            connections.leave();
        }
        running = null;
        if (strayError != null) {
            throw strayError;
        }
    }

    /** The handler may end the job, which it can only while the launcher listens. */
    private void reportStrays() {
        MpiError error = collectives.strays().lastError();
        strayError = error == null ? null : worldErrors.raise(error);
    }

    static boolean wasStarted() {
        return started;
    }

    static boolean isRunning() {
        return started && running != null;
    }

    /** Returns the library without taking the progress token, for a call that touches nothing shared. */
    static Library get() throws MPIException {
        Library library = running;
        if (library == null) {
            throw notRunning();
        }
        return library;
    }

    /** The library, for code that runs inside a call. */
    static Library running() {
        return Objects.requireNonNull(running);
    }

    /** Takes the progress token. Calls nest. */
    static Library enter() throws MPIException {
        Library library = get();
        library.engine.enterCall();
        return library;
    }

    void exit() {
        engine.exitCall();
    }

    /** Runs a call whose speed does not matter, and whose errors go to {@code COMM_WORLD}. */
    static <T extends @Nullable Object> T call(Call<T> body) throws MPIException {
        Library library = enter();
        try {
            return body.run(library);
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            library.exit();
        }
    }

    /** Like {@link #call}, without a result. */
    static void run(Action body) throws MPIException {
        call(library -> {
            body.run(library);
            return body;
        });
    }

    /** The collective end of a window or a file. */
    interface Closing {
        void run() throws MPIException;
    }

    /** Runs one, unless MPI has been finalized, and keeps it from hiding an exception that is on its way. */
    static void closing(Closing body) throws MPIException {
        Library library = running;
        if (library != null && library.closeGuard.begin()) {
            try {
                body.run();
            } catch (CloseGuard.GivenUp e) {
                // The application's exception goes on.
            } finally {
                library.closeGuard.end();
            }
        }
    }

    IoRuntime files() {
        if (files == null) {
            files = new IoRuntime(instance);
        }
        return files;
    }

    OscRuntime windows() {
        if (windows == null) {
            windows = new OscRuntime(instance);
        }
        return windows;
    }

    Futures futures() {
        if (futures == null) {
            futures = new Futures(engine);
        }
        return futures;
    }

    /** Call with the token held. */
    DynamicProcesses connections() {
        if (connections == null) {
            connections = new DynamicProcesses(instance, communicators);
        }
        return connections;
    }

    /** Passes an error that concerns no communicator, window or file to the handler of {@code COMM_WORLD}. */
    @Cold
    static MPIException raise(MpiError error) {
        Library library = running;
        return library == null ? new MPIException(error) : library.worldErrors.raise(error);
    }

    /** Ends the job. Write {@code throw Library.abort(...)}. */
    static Error abort(int status, String message) {
        Library library = Objects.requireNonNull(running, message);
        library.closeGuard.yieldToException(status, message);
        return library.instance.abort(status, message);
    }

    @Cold
    private static MPIException notRunning() {
        return new MPIException(
                started
                        ? "MPI has been finalized, and cannot be used again"
                        : "MPI is not initialized; call MPI.Init first");
    }
}
