package mpi;

import io.verbena.api.ProcessRuntime;
import io.verbena.runtime.MpiRuntime;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Init and Finalize: ties the predefined handles to a runtime, and unties them. */
final class Environment {
    private static final Object LOCK = new Object();
    private static volatile int threadLevel;
    private static volatile @Nullable Thread mainThread;

    private Environment() {}

    static void start(String @Nullable [] args, int level) throws MPIException {
        synchronized (LOCK) {
            if (ProcessRuntime.wasStarted()) {
                throw new MPIException(
                        Calls.isRunning()
                                ? "MPI is initialized already"
                                : "MPI cannot be initialized again after Finalize");
            }
            if (level < MPI.THREAD_SINGLE || level > MPI.THREAD_MULTIPLE) {
                throw new MPIException(new MpiError(ErrorClass.ARG, level + " is none of the four thread levels"));
            }
            threadLevel = level;
            mainThread = Thread.currentThread();
            MpiRuntime runtime = ProcessRuntime.start();
            Request.waits = new Request.Waits(runtime);
            MPI.COMM_WORLD.bind(runtime.world());
            MPI.COMM_WORLD.rename("MPI_COMM_WORLD");
            MPI.COMM_SELF.bind(runtime.self());
            MPI.COMM_SELF.rename("MPI_COMM_SELF");
            runtime.job().describe(MPI.INFO_ENV.live(), args, level);
            if (runtime.mayExitWithoutFinalize()) {
                runtime.finalizeAtExit(Environment::finishAtExit);
            }
            String parentPort = MpiRuntime.parentPort();
            if (parentPort != null) {
                Intercomm.meetParent(parentPort);
            }
        }
    }

    static void finish() throws MPIException {
        Calls.get()
                .closing(() -> Calls.run(runtime -> {
                    // The standard lets libraries hook Finalize by an attribute on COMM_SELF, whose deleter may still
                    // call MPI.
                    MPI.COMM_SELF.attributes.clear();
                    MPI.COMM_WORLD.attributes.clear();
                    MPI.COMM_SELF.unbind();
                    MPI.COMM_WORLD.unbind();
                    List<MPIException> late = new ArrayList<>();
                    runtime.finish(error -> late.add(Calls.raise(error)));
                    ProcessRuntime.forget();
                    if (!late.isEmpty()) {
                        throw late.getFirst();
                    }
                }));
    }

    private static void finishAtExit() {
        try {
            finish();
        } catch (MPIException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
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
            case MPI.LASTUSEDCODE -> runtime.errorCodes().last();
            case MPI.UNIVERSE_SIZE -> runtime.job().universeSize();
            default -> null;
        };
    }
}
