package mpi;

import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.ErrorCodes;
import io.verbena.runtime.error.MpiError;
import org.jspecify.annotations.Nullable;

/** Where the errors of one communicator, window, file or session go, and those of the requests that it started. */
final class ErrorRoute {
    private static @Nullable ErrorCodes codes;

    private final Object handle;
    private volatile Errhandler handler;

    /** A fatal error's message names the handle by its {@code toString()}. */
    ErrorRoute(Object handle, Errhandler handler) {
        this.handle = handle;
        this.handler = handler;
    }

    /** The process's classes and codes, which need no Init. */
    static synchronized ErrorCodes codes() {
        if (codes == null) {
            codes = new ErrorCodes();
        }
        return codes;
    }

    Errhandler handler() {
        return handler;
    }

    void setHandler(@Nullable Errhandler handler) {
        this.handler = Arguments.given(handler, ErrorClass.ERRHANDLER, "the error handler");
    }

    /** Runs the handler. Write {@code throw errors.raise(e)}. */
    MPIException raise(MpiError error) {
        return error.isInterruption() ? new MPIException(error) : raise(new MPIException(error));
    }

    MPIException raise(MPIException error) {
        return handler.handle(handle, error);
    }

    /** Serves {@code callErrhandler}, which succeeds if the handler returns. */
    void call(int code) throws MPIException {
        ErrorCodes known = codes();
        MPIException error = known.isKnown(code)
                ? new MPIException(code, known.classOf(code), known.textOf(code), null)
                : new MPIException(code, ErrorClass.UNKNOWN.code(), "error code " + code, null);
        MPIException result = raise(error);
        if (!error.equals(result)) {
            throw result;
        }
    }
}
