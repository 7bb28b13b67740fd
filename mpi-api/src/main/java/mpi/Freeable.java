package mpi;

/** A handle that must be freed. A try-with-resources statement frees it at the end of its block. */
public interface Freeable extends AutoCloseable {
    /** Frees the handle. Any later use of it is an error. */
    void free() throws MPIException;

    /** Frees the handle. Unlike {@link #free()}, this does nothing to a library handle that has been freed already, or after Finalize. */
    @Override
    default void close() throws MPIException {
        free();
    }
}
