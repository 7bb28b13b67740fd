package mpi;

import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import org.jspecify.annotations.Nullable;

/** A call failed, and the error handler in force let the program go on. */
public final class MPIException extends Exception {
    private static final long serialVersionUID = 1L;

    /** The code. */
    private final int errorCode;

    /** The code's class. */
    private final int errorClass;

    private final transient Status @Nullable [] statuses;

    /** Makes an exception of class {@code ERR_OTHER}. */
    public MPIException(String message) {
        this(ErrorClass.OTHER.code(), ErrorClass.OTHER.code(), message, null);
    }

    /** Makes an exception of class {@code ERR_OTHER} that wraps another. */
    public MPIException(Throwable cause) {
        this(ErrorClass.OTHER.code(), ErrorClass.OTHER.code(), String.valueOf(cause), cause);
    }

    MPIException(MpiError error) {
        this(error.errorClass().code(), error.errorClass().code(), error.getMessage(), error.getCause());
    }

    MPIException(int errorCode, int errorClass, @Nullable String message, @Nullable Throwable cause) {
        super(message, cause);
        this.errorCode = errorCode;
        this.errorClass = errorClass;
        this.statuses = null;
    }

    MPIException(MPIException first, Status[] statuses) {
        super(ErrorClass.IN_STATUS.standardName() + ": the first failure is " + first.getMessage(), first);
        this.errorCode = ErrorClass.IN_STATUS.code();
        this.errorClass = errorCode;
        this.statuses = statuses;
    }

    /** For class {@code ERR_IN_STATUS}, returns what the call would have; see {@link Status#getError()}. Else empty. */
    public Status[] getStatuses() {
        return statuses == null ? new Status[0] : statuses.clone();
    }

    /** Returns the error code. For the library's own errors it equals the class. */
    public int getErrorCode() {
        return errorCode;
    }

    /** Returns the error class, such as {@code MPI.ERR_RANK}. */
    public int getErrorClass() {
        return errorClass;
    }
}
