package mpjdev;

import org.jspecify.annotations.Nullable;

/** The superclass of {@code mpi.MPIException}. */
public class MPJDevException extends xdev.XDevException {
    private static final long serialVersionUID = 1L;

    /** With no message. */
    public MPJDevException() {}

    /** With a message. */
    public MPJDevException(@Nullable String message) {
        super(message);
    }

    /** With a cause. */
    public MPJDevException(Throwable cause) {
        super(cause);
    }
}
