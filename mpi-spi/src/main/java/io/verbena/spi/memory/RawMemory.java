package io.verbena.spi.memory;

import java.lang.foreign.MemorySegment;

/**
 * The whole address space as one constant segment, whose checks the JIT compiler folds away. Only for memory that a
 * component has mapped itself and outlives its use, or for a range that has been checked against a {@link Memory} with a
 * {@linkplain Memory#hasStableAddress() stable address}.
 */
public final class RawMemory {
    /** Offsets in this segment are addresses. */
    public static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    private RawMemory() {}
}
