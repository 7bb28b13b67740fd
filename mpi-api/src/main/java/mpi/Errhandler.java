package mpi;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What happens when a call on a communicator, window, file or session fails: {@code MPI.ERRORS_ARE_FATAL} and
 * {@code MPI.ERRORS_ABORT} end the job, {@code MPI.ERRORS_RETURN} throws {@link MPIException}, and a handler of the
 * application's runs its code first.
 */
public final class Errhandler {
    static final Errhandler FATAL = new Errhandler();
    static final Errhandler ABORT = new Errhandler();
    static final Errhandler RETURN = new Errhandler();

    private final @Nullable Callback callback;

    /** The code of an application's error handler. */
    @FunctionalInterface
    public interface Callback {
        /**
         * Runs in the thread whose call failed, and may call MPI. If it returns, the call throws {@code error}.
         *
         * @param handle the communicator, window, file or session
         */
        void onError(Object handle, MPIException error) throws MPIException;
    }

    private Errhandler() {
        callback = null;
    }

    /** Makes a handler that any communicator, window, file or session may use. It need not be freed. */
    public Errhandler(Callback callback) {
        this.callback = Objects.requireNonNull(callback, "callback");
    }

    /** Deals with an error, and returns what the failed call must throw. */
    MPIException handle(Object handle, MPIException error) {
        if ((this == FATAL || this == ABORT) && Calls.isRunning()) {
            throw Calls.running()
                    .abort(
                            error.getErrorCode(),
                            handle,
                            error,
                            "Mend the call, or catch MPIException after setErrhandler(MPI.ERRORS_RETURN).");
        }
        if (callback != null) {
            try {
                callback.onError(handle, error);
            } catch (MPIException replacement) {
                return replacement;
            }
        }
        return error;
    }
}
