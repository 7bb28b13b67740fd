package mpi;

import org.jspecify.annotations.Nullable;

/**
 * Decides what the duplicate of a handle holds under a key.
 *
 * @param <H> the kind of handle
 */
@FunctionalInterface
public interface AttributeCopier<H> {
    /** Returns the duplicate's value, or null for it to have none. An exception makes the duplication fail. */
    @Nullable
    Object copy(H original, int keyval, Object value) throws MPIException;
}
