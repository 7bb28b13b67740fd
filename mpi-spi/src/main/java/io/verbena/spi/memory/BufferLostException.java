package io.verbena.spi.memory;

/** A buffer's arena was closed, or its mapped file cut short, while an operation was using it. The operation fails; the transport goes on. */
public final class BufferLostException extends RuntimeException {
    /** How the errors about a lost buffer begin. */
    public static final String WHAT = "the buffer's arena was closed, or its mapped file cut short,";

    private static final long serialVersionUID = 1L;

    BufferLostException(IllegalStateException cause) {
        super(WHAT + " while an operation was using it", cause);
    }
}
