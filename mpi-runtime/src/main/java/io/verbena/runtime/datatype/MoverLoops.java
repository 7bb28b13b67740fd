package io.verbena.runtime.datatype;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;

/** The code that {@link Mover} makes a class of for each pair of segment classes. */
final class MoverLoops extends Mover {
    /** From here on, the JDK's copy is worth its cost of entry. */
    private static final int BULK = 256;

    MoverLoops(boolean packing) {
        super(packing);
    }

    @Override
    void copy(MemorySegment from, long source, MemorySegment to, long target, long length) {
        if (length >= BULK) {
            MemorySegment.copy(from, source, to, target, length);
            return;
        }
        int bytes = (int) length;
        int done = 0;
        for (; done + Long.BYTES <= bytes; done += Long.BYTES) {
            to.set(JAVA_LONG_UNALIGNED, target + done, from.get(JAVA_LONG_UNALIGNED, source + done));
        }
        if (done + Integer.BYTES <= bytes) {
            to.set(JAVA_INT_UNALIGNED, target + done, from.get(JAVA_INT_UNALIGNED, source + done));
            done += Integer.BYTES;
        }
        for (; done < bytes; done++) {
            to.set(JAVA_BYTE, target + done, from.get(JAVA_BYTE, source + done));
        }
    }

    @Override
    void copyBlocks(
            MemorySegment from,
            long source,
            long sourceStride,
            MemorySegment to,
            long target,
            long targetStride,
            long block,
            long count) {
        if (block == Long.BYTES) {
            copyLongs(from, source, sourceStride, to, target, targetStride, count);
        } else if (block == Integer.BYTES) {
            copyInts(from, source, sourceStride, to, target, targetStride, count);
        } else {
            for (long i = 0; i < count; i++) {
                copy(from, source + i * sourceStride, to, target + i * targetStride, block);
            }
        }
    }

    private static void copyLongs(
            MemorySegment from,
            long source,
            long sourceStride,
            MemorySegment to,
            long target,
            long targetStride,
            long count) {
        for (long i = 0; i < count; i++) {
            to.set(
                    JAVA_LONG_UNALIGNED,
                    target + i * targetStride,
                    from.get(JAVA_LONG_UNALIGNED, source + i * sourceStride));
        }
    }

    private static void copyInts(
            MemorySegment from,
            long source,
            long sourceStride,
            MemorySegment to,
            long target,
            long targetStride,
            long count) {
        for (long i = 0; i < count; i++) {
            to.set(
                    JAVA_INT_UNALIGNED,
                    target + i * targetStride,
                    from.get(JAVA_INT_UNALIGNED, source + i * sourceStride));
        }
    }
}
