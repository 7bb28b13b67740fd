package io.verbena.spi.progress;

import io.verbena.platform.jit.Hot;

/** How an {@link Operation} ended. What follows from a failure is for the error handler to decide. */
@Hot
public enum Outcome {
    OK,
    /** The message was longer than the receive's buffer, which holds its beginning. */
    TRUNCATED,
    CANCELLED,
    /** The arena of this operation's own buffer was closed under it. */
    BUFFER_LOST,
    /** The arena of the sender's buffer was closed before the message had left. */
    SENDER_BUFFER_LOST,
    /** A process that the operation needs has been lost. A receive's buffer may hold a part of the message. */
    PROC_FAILED,
    /** A receive from any source is still posted, but a process that could have sent to it has been lost. */
    PROC_FAILED_PENDING,
    /** The communicator was revoked before the operation was matched. */
    REVOKED
}
