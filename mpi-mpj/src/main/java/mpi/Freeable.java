package mpi;

/** A handle that can be given up. */
public interface Freeable {
    /** Gives it up. Where only memory is at stake, that is left to the collector. */
    void free() throws MPIException;
}
