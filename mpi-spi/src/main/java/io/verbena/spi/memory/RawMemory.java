package io.verbena.spi.memory;

import java.lang.foreign.MemorySegment;

/**
 * The whole address space as one constant segment, whose checks the JIT compiler folds away. Only for memory that a
 * component has mapped itself and outlives its use; never for a user's buffer.
 */
public final class RawMemory {
    /** Offsets in this segment are addresses. */
    public static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    private RawMemory() {}
}
