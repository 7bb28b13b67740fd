package mpjbuf;

import org.jspecify.annotations.Nullable;

/** A {@link Buffer} was read or written in a way that its sections do not allow. */
public class BufferException extends Exception {
    private static final long serialVersionUID = 1L;

    /** With no message. */
    public BufferException() {}

    /** With a message. */
    public BufferException(String message) {
        super(message);
    }

    /** With a message and a cause. */
    public BufferException(@Nullable String message, Throwable cause) {
        super(message, cause);
    }
}
