package io.verbena;

import java.util.OptionalInt;

/**
 * A job that {@link Ranks} launched has failed. Its message gives the first failure as mpirun would show it, with the stack
 * trace of a rank's exception. All ranks have ended by the time it is thrown.
 */
public final class JobFailedException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int status;
    private final int rank;

    JobFailedException(String message, int status, int rank) {
        super(message);
        this.status = status;
        this.rank = rank;
    }

    /** Returns the status with which mpirun would have exited, such as a rank's own, or 1 for an exception. */
    public int status() {
        return status;
    }

    /** Returns the rank that failed first. There is none for a bad setting, a deadlock, a time limit or an interrupt. */
    public OptionalInt rank() {
        return rank < 0 ? OptionalInt.empty() : OptionalInt.of(rank);
    }
}
