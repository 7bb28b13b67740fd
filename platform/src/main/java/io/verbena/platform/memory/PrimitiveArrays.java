package io.verbena.platform.memory;

import io.verbena.platform.jit.Inline;
import java.lang.foreign.MemorySegment;

/** Tells the kinds of array apart, by chains of tests, since a pattern switch takes milliseconds to link. */
final class PrimitiveArrays {
    private PrimitiveArrays() {}

    /** In bytes; -1 for a {@code boolean[]}, which cannot be a segment, and for what is no primitive array. */
    @Inline
    static long sizeOf(Object array) {
        if (array instanceof double[] doubles) {
            return (long) doubles.length * Double.BYTES;
        }
        if (array instanceof int[] ints) {
            return (long) ints.length * Integer.BYTES;
        }
        if (array instanceof byte[] bytes) {
            return bytes.length;
        }
        if (array instanceof long[] longs) {
            return (long) longs.length * Long.BYTES;
        }
        if (array instanceof float[] floats) {
            return (long) floats.length * Float.BYTES;
        }
        if (array instanceof short[] shorts) {
            return (long) shorts.length * Short.BYTES;
        }
        return array instanceof char[] chars ? (long) chars.length * Character.BYTES : -1;
    }

    /** For an array that has a size. */
    static MemorySegment segmentOf(Object array) {
        if (array instanceof double[] doubles) {
            return MemorySegment.ofArray(doubles);
        }
        if (array instanceof int[] ints) {
            return MemorySegment.ofArray(ints);
        }
        if (array instanceof byte[] bytes) {
            return MemorySegment.ofArray(bytes);
        }
        if (array instanceof long[] longs) {
            return MemorySegment.ofArray(longs);
        }
        if (array instanceof float[] floats) {
            return MemorySegment.ofArray(floats);
        }
        return array instanceof short[] shorts ? MemorySegment.ofArray(shorts) : MemorySegment.ofArray((char[]) array);
    }
}
