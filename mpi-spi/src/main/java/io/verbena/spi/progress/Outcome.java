package io.verbena.spi.progress;

import io.verbena.platform.jit.Hot;

/** How an {@link Operation} ended. A lost peer is not among these: it ends the job. */
@Hot
public enum Outcome {
    OK,
    /** The message was longer than the receive's buffer, which holds its beginning. */
    TRUNCATED,
    CANCELLED,
    /** The arena of this operation's own buffer was closed under it. */
    BUFFER_LOST,
    /** The arena of the sender's buffer was closed before the message had left. */
    SENDER_BUFFER_LOST
}
