package mpi;

/**
 * Hears that an attribute is deleted or replaced, or that its handle is being freed.
 *
 * @param <H> the kind of handle
 */
@FunctionalInterface
public interface AttributeDeleter<H> {
    /** Releases what the value holds. An exception makes the call fail, and the attribute stays. */
    void delete(H handle, int keyval, Object value) throws MPIException;
}
