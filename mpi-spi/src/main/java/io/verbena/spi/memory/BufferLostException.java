package io.verbena.spi.memory;

/** The user closed a buffer's arena while an operation was using it. The operation fails; the transport goes on. */
public final class BufferLostException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    BufferLostException(IllegalStateException cause) {
        super("the buffer's arena was closed while an operation was using it", cause);
    }
}
