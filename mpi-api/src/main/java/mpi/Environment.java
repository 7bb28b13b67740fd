package mpi;

import io.verbena.api.ProcessRuntime;
import io.verbena.runtime.CommHandle;
import io.verbena.runtime.JobInfo;
import io.verbena.runtime.MpiRuntime;
import io.verbena.runtime.SessionHandle;
import io.verbena.runtime.Sessions;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Init, Finalize and the opening of sessions. The first of them joins the job, and Init ties the predefined handles to the
 * runtime. Finalize unties them, and leaves the job unless the process must stay for sessions.
 */
final class Environment {
    private static final Object LOCK = new Object();
    private static volatile boolean initialized;
    private static volatile boolean finalized;
    private static volatile int threadLevel;
    private static volatile @Nullable Thread mainThread;
    private static volatile Errhandler initialHandler = Errhandler.FATAL;

    private Environment() {}

    static void start(String @Nullable [] args, int level) throws MPIException {
        synchronized (LOCK) {
            if (initialized) {
                throw new MPIException(
                        finalized ? "MPI cannot be initialized again after Finalize" : "MPI is initialized already");
            }
            if (level < MPI.THREAD_SINGLE || level > MPI.THREAD_MULTIPLE) {
                throw new MPIException(new MpiError(ErrorClass.ARG, level + " is none of the four thread levels"));
            }
            threadLevel = level;
            mainThread = Thread.currentThread();
            MpiRuntime runtime = join();
            bindPredefined(MPI.COMM_WORLD, runtime.world(), "MPI_COMM_WORLD");
            bindPredefined(MPI.COMM_SELF, runtime.self(), "MPI_COMM_SELF");
            synchronized (MPI.INFO_ENV) {
                runtime.job().describe(MPI.INFO_ENV.live(), args);
                MPI.INFO_ENV.live().put("thread_level", JobInfo.threadLevelName(level));
            }
            initialized = true;
        }
    }

    static SessionHandle openSession(Map<String, String> hints) throws MPIException {
        synchronized (LOCK) {
            if (ProcessRuntime.wasStarted() && !Calls.isRunning()) {
                throw new MpiError(
                        ErrorClass.SESSION,
                        "the process left its job at Finalize, since it had not opened a session by then; open one"
                                + " before Finalize, or start the job with --mca mpi_sessions_after_finalize 1");
            }
            join();
        }
        MpiRuntime runtime = Calls.enter();
        try {
            return stay(runtime).open(hints);
        } finally {
            runtime.exit();
        }
    }

    /** Joins the job, unless that has been done. Call with the lock held. */
    private static MpiRuntime join() throws MPIException {
        if (ProcessRuntime.wasStarted()) {
            return Calls.get();
        }
        MpiRuntime runtime = ProcessRuntime.start();
        Request.waits = new Request.Waits(runtime);
        initialHandler = List.of(Errhandler.FATAL, Errhandler.ABORT, Errhandler.RETURN)
                .get(runtime.job().initialErrhandler());
        if (runtime.mayExitWithoutFinalize()) {
            runtime.finalizeAtExit(Environment::finishAtExit);
        }
        String parentPort = MpiRuntime.parentPort();
        if (parentPort != null) {
            Intracomm world = new Intracomm();
            bindPredefined(world, runtime.world(), "MPI_COMM_WORLD");
            Intercomm.meetParent(world, parentPort);
        }
        return runtime;
    }

    private static void bindPredefined(Comm comm, CommHandle handle, String name) {
        comm.errors.setHandler(initialHandler);
        comm.bind(handle);
        comm.rename(name);
    }

    private static Sessions stay(MpiRuntime runtime) {
        Sessions sessions = runtime.sessions();
        sessions.leaveAtExit(Environment::finishAtExit, Environment::isWorldOpen);
        return sessions;
    }

    static void finish() throws MPIException {
        checkWorldOpen();
        end(false);
    }

    private static void finishAtExit() {
        try {
            end(true);
        } catch (MPIException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    private static void end(boolean exiting) throws MPIException {
        Calls.get()
                .closing(() -> Calls.run(runtime -> {
                    ErrorRoute errors = isWorldOpen() ? MPI.COMM_WORLD.errors : processErrors();
                    // The standard lets libraries hook Finalize by an attribute on COMM_SELF, whose deleter may still
                    // call MPI.
                    MPI.COMM_SELF.attributes.clear();
                    MPI.COMM_WORLD.attributes.clear();
                    MPI.COMM_SELF.unbind();
                    MPI.COMM_WORLD.unbind();
                    List<MPIException> late = new ArrayList<>();
                    if (!exiting && runtime.outlivesFinalize()) {
                        stay(runtime);
                    } else {
                        runtime.finish(error -> late.add(errors.raise(error)));
                        ProcessRuntime.forget();
                    }
                    finalized = initialized;
                    if (!late.isEmpty()) {
                        throw late.getFirst();
                    }
                }));
    }

    static boolean isInitialized() {
        return initialized;
    }

    static boolean isFinalized() {
        return finalized;
    }

    private static boolean isWorldOpen() {
        return initialized && !finalized;
    }

    static void checkWorldOpen() throws MPIException {
        if (!isWorldOpen()) {
            throw Calls.notRunning();
        }
    }

    static Errhandler initialHandler() {
        return initialHandler;
    }

    /**
     * Passes on an error that concerns no handle. The standard gives it to {@code COMM_SELF}, but before MPI-4.0 gave it to
     * {@code COMM_WORLD}, so that one keeps the say while the handler of {@code COMM_SELF} is the default.
     */
    static MPIException raise(MpiError error) {
        if (isWorldOpen()) {
            boolean untouched = initialHandler.equals(Errhandler.FATAL)
                    && MPI.COMM_SELF.errors.handler().equals(Errhandler.FATAL);
            return (untouched ? MPI.COMM_WORLD : MPI.COMM_SELF).errors.raise(error);
        }
        return processErrors()
                .raise(
                        error.errorClass() == ErrorClass.COMM
                                ? new MpiError(
                                        ErrorClass.COMM,
                                        error.detail()
                                                + "; COMM_WORLD and COMM_SELF exist only between Init and Finalize")
                                : error);
    }

    private static ErrorRoute processErrors() {
        return new ErrorRoute("a process that is outside Init and Finalize", initialHandler);
    }

    static int threadLevel() {
        return threadLevel;
    }

    static boolean isMainThread() {
        return Thread.currentThread().equals(mainThread);
    }

    /** The value of a predefined attribute, or null for any other key. */
    static @Nullable Object attribute(MpiRuntime runtime, int keyval) {
        return switch (keyval) {
            case MPI.TAG_UB -> runtime.job().maxTag();
            case MPI.HOST -> MPI.PROC_NULL;
            case MPI.IO -> MPI.ANY_SOURCE;
            case MPI.WTIME_IS_GLOBAL -> false;
            case MPI.APPNUM -> runtime.job().appNumber();
            case MPI.LASTUSEDCODE -> ErrorRoute.codes().last();
            case MPI.UNIVERSE_SIZE -> runtime.job().universeSize();
            default -> null;
        };
    }
}
