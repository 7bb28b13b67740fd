package io.verbena.spi.progress;

import io.verbena.platform.jit.Hot;

/**
 * What the application wants of an {@link Operation}, in its own terms.
 *
 * @param context on which this process receives the communicator's stream
 * @param rank the destination or source, in the communicator
 * @param tag the tag, or a collective call's number
 */
@Hot
public record Purpose(Kind kind, int context, int rank, int tag) {
    /** The first is what an operation has until it is told otherwise. */
    @Hot
    public enum Kind {
        UNKNOWN,
        SEND,
        RECEIVE,
        COLLECTIVE,
        PARTITIONED_SEND,
        PARTITIONED_RECEIVE,
        /** A partitioned send that waits for its own process to mark partitions ready. */
        UNREADY_PARTITIONS
    }
}
