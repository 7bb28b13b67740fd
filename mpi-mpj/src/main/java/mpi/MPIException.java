package mpi;

import org.jspecify.annotations.Nullable;

/** What a call throws when it fails. It is unchecked. The message names the standard's class of error, the cause and the fix. */
public class MPIException extends mpjdev.MPJDevException {
    private static final long serialVersionUID = 1L;

    /** With no message. */
    public MPIException() {}

    /** With a message. */
    public MPIException(@Nullable String message) {
        super(message);
    }

    /** With a cause. */
    public MPIException(Throwable cause) {
        super(cause);
    }
}
