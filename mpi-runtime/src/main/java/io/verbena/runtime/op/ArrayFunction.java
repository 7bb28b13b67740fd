package io.verbena.runtime.op;

/** A user's reduction, as a function of two Java arrays that hold a whole operand each. */
public interface ArrayFunction {
    /** Leaves {@code in op inOut} in {@code inOut}. In both, the first element is at {@code offset}. */
    void apply(Object in, Object inOut, int offset);

    /** Applies a function, and turns what it throws into an {@link MpiError}. */
    static void call(ArrayFunction function, Object in, Object inOut, int offset) {
        try {
            function.apply(in, inOut, offset);
        } catch (RuntimeException e) {
            throw BufferReduction.failure(e);
        }
    }
}
