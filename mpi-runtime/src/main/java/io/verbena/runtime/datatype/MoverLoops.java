package io.verbena.runtime.datatype;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;

/** The code that {@link Mover} makes a class of for each pair of segment classes. */
final class MoverLoops extends Mover {
    /** Above this, the JDK's copy is worth its cost of entry. */
    private static final int LONGEST_BY_WORDS = 64;

    MoverLoops(boolean packing) {
        super(packing);
    }

    @Override
    public void copy(MemorySegment from, long source, MemorySegment to, long target, long length) {
        // Short runs are two overlapping pieces, since a loop of a few turns costs more than they do.
        if (length == Long.BYTES) {
            copy8(from, source, to, target);
        } else if (length > LONGEST_BY_WORDS) {
            MemorySegment.copy(from, source, to, target, length);
        } else if (length > 32) {
            copy32(from, source, to, target);
            copy32(from, source + length - 32, to, target + length - 32);
        } else if (length > 16) {
            copy16(from, source, to, target);
            copy16(from, source + length - 16, to, target + length - 16);
        } else if (length > 8) {
            copy8(from, source, to, target);
            copy8(from, source + length - 8, to, target + length - 8);
        } else if (length >= 4) {
            to.set(JAVA_INT_UNALIGNED, target, from.get(JAVA_INT_UNALIGNED, source));
            to.set(JAVA_INT_UNALIGNED, target + length - 4, from.get(JAVA_INT_UNALIGNED, source + length - 4));
        } else {
            for (long i = 0; i < length; i++) {
                to.set(JAVA_BYTE, target + i, from.get(JAVA_BYTE, source + i));
            }
        }
    }

    private static void copy32(MemorySegment from, long source, MemorySegment to, long target) {
        copy16(from, source, to, target);
        copy16(from, source + 16, to, target + 16);
    }

    private static void copy16(MemorySegment from, long source, MemorySegment to, long target) {
        copy8(from, source, to, target);
        copy8(from, source + 8, to, target + 8);
    }

    private static void copy8(MemorySegment from, long source, MemorySegment to, long target) {
        to.set(JAVA_LONG_UNALIGNED, target, from.get(JAVA_LONG_UNALIGNED, source));
    }

    @Override
    void gather(MemorySegment from, long source, MemorySegment to, long target, long stride, long block, int count) {
        if (block == Long.BYTES) {
            gatherLongs(from, source, to, target, stride, count);
        } else if (block == Integer.BYTES) {
            gatherInts(from, source, to, target, stride, count);
        } else {
            for (int i = 0; i < count; i++) {
                copy(from, source + i * stride, to, target + i * block, block);
            }
        }
    }

    @Override
    void scatter(MemorySegment from, long source, MemorySegment to, long target, long stride, long block, int count) {
        if (block == Long.BYTES) {
            scatterLongs(from, source, to, target, stride, count);
        } else if (block == Integer.BYTES) {
            scatterInts(from, source, to, target, stride, count);
        } else {
            for (int i = 0; i < count; i++) {
                copy(from, source + i * block, to, target + i * stride, block);
            }
        }
    }

    private static void gatherLongs(
            MemorySegment from, long source, MemorySegment to, long target, long stride, int count) {
        for (int i = 0; i < count; i++) {
            to.set(
                    JAVA_LONG_UNALIGNED,
                    target + (long) i * Long.BYTES,
                    from.get(JAVA_LONG_UNALIGNED, source + i * stride));
        }
    }

    private static void gatherInts(
            MemorySegment from, long source, MemorySegment to, long target, long stride, int count) {
        for (int i = 0; i < count; i++) {
            to.set(
                    JAVA_INT_UNALIGNED,
                    target + (long) i * Integer.BYTES,
                    from.get(JAVA_INT_UNALIGNED, source + i * stride));
        }
    }

    private static void scatterLongs(
            MemorySegment from, long source, MemorySegment to, long target, long stride, int count) {
        for (int i = 0; i < count; i++) {
            to.set(
                    JAVA_LONG_UNALIGNED,
                    target + i * stride,
                    from.get(JAVA_LONG_UNALIGNED, source + (long) i * Long.BYTES));
        }
    }

    private static void scatterInts(
            MemorySegment from, long source, MemorySegment to, long target, long stride, int count) {
        for (int i = 0; i < count; i++) {
            to.set(
                    JAVA_INT_UNALIGNED,
                    target + i * stride,
                    from.get(JAVA_INT_UNALIGNED, source + (long) i * Integer.BYTES));
        }
    }
}
