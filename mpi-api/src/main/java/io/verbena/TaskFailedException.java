package io.verbena;

import java.io.Serial;
import org.jspecify.annotations.Nullable;

/**
 * A task of a {@link Pool} has failed otherwise than by an exception that could be sent: its workers were lost, or it, its
 * result or its exception cannot travel. An exception that did travel carries one of these as a suppressed exception, to name
 * the rank.
 */
public final class TaskFailedException extends RuntimeException {
    @Serial
    private static final long serialVersionUID = 1;

    /** Within the communicator that the pool was run on. */
    private final int rank;

    TaskFailedException(String message, int rank, @Nullable Throwable cause) {
        super(message, cause);
        this.rank = rank;
    }

    /** Returns the rank on which the task failed, in the communicator that was given to {@link Pool#run}. */
    public int rank() {
        return rank;
    }
}
