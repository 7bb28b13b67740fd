package io.verbena.runtime.error;

import org.jspecify.annotations.Nullable;

/**
 * A call failed in a way that the job can survive. Package {@code mpi} catches it and passes it to the error handler
 * of the communicator, window or file concerned.
 */
public final class MpiError extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final ErrorClass errorClass;
    private final String detail;
    private final boolean interruption;

    /** The detail names the bad value and what is allowed: "rank 7 is not in 0..3". */
    public MpiError(ErrorClass errorClass, String detail) {
        this(errorClass, detail, null);
    }

    public MpiError(ErrorClass errorClass, String detail, @Nullable Throwable cause) {
        this(errorClass, detail, cause, false);
    }

    private MpiError(ErrorClass errorClass, String detail, @Nullable Throwable cause, boolean interruption) {
        super(errorClass.standardName() + ": " + detail, cause);
        this.errorClass = errorClass;
        this.detail = detail;
        this.interruption = interruption;
    }

    /** The message without the name of the class. */
    public String detail() {
        return detail;
    }

    /** The end of a wait by an interrupt. It is no fault, so no error handler sees it. */
    public static MpiError interrupted(ErrorClass errorClass, String consequence) {
        return new MpiError(errorClass, "the thread was interrupted; " + consequence, null, true);
    }

    public boolean isInterruption() {
        return interruption;
    }

    public ErrorClass errorClass() {
        return errorClass;
    }
}
