package io.verbena.runtime.datatype;

import java.lang.foreign.MemorySegment;

/** Copies equal blocks between two strided places. */
final class StridedCopy {
    private StridedCopy() {}

    static void copy(
            MemorySegment from,
            long fromOffset,
            long fromStride,
            MemorySegment to,
            long toOffset,
            long toStride,
            long block,
            long count) {
        for (long i = 0; i < count; i++) {
            MemorySegment.copy(from, fromOffset + i * fromStride, to, toOffset + i * toStride, block);
        }
    }
}
