package io.verbena.runtime.op;

import io.verbena.platform.memory.Memory;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.error.MpiError;

/**
 * A reduction operation. It works on <em>packed</em> elements, {@code type.size()} bytes each with no gaps, so a caller
 * packs a non-contiguous buffer first and may then cut the stream between any two elements.
 */
public interface ReduceOp {
    /** Whether the operands may be swapped. */
    boolean isCommutative();

    /** Whether the result depends on the order of the bytes in an element. */
    default boolean isArithmetic() {
        return true;
    }

    /** Whether it is known to give the same bits in whatever order and grouping it takes its operands. */
    default boolean isExact(TypeMap type) {
        return false;
    }

    /**
     * Checks that collectives can reduce this type.
     *
     * @throws MpiError of class {@code OP} if they cannot
     */
    void check(TypeMap type);

    /**
     * Sets {@code out[i] = left[i] op right[i]} for {@code count} elements, where {@code left} comes from the lower
     * ranks. Offsets are in bytes, with any alignment. {@code out} may be the same range as
     * either operand, but may not overlap one in part. Any thread may call. What a user's function throws becomes an {@link MpiError}.
     */
    void reduce(
            Memory left,
            long leftOffset,
            Memory right,
            long rightOffset,
            Memory out,
            long outOffset,
            long count,
            TypeMap type);
}
