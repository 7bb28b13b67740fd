package mpi;

import java.nio.ByteBuffer;

/**
 * The code of a user's reduction. Override either {@code call}; it must leave {@code in op inOut} in {@code inOut},
 * where {@code in} comes from the lower ranks. It may get a buffer in several pieces, may run in any thread, and may not
 * communicate.
 */
public abstract class UserFunction {
    /** For subclasses. */
    public UserFunction() {}

    /** Reduces {@code count} elements in arrays of the type's base primitive. */
    public void call(Object in, Object inOut, int count, Datatype type) throws MPIException {
        throw new UnsupportedOperationException(getClass().getName() + " must override one of the call methods");
    }

    /**
     * Reduces {@code count} elements in direct buffers of native order. Unless overridden, it calls the other form on
     * copies. Types whose base is {@code boolean} go straight to the other form.
     */
    public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype type) throws MPIException {
        ArrayCalls.call(this, in, inOut, count, type);
    }
}
