package xdev;

import org.jspecify.annotations.Nullable;

/** Any error of the library. */
public class XDevException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** With no message. */
    public XDevException() {}

    /** With a message. */
    public XDevException(@Nullable String message) {
        super(message);
    }

    /** With a cause. */
    public XDevException(Throwable cause) {
        super(cause);
    }
}
