package io.verbena.platform.memory;

import java.lang.ref.Reference;
import java.util.Objects;

/** Copies between a {@code boolean[]}, which cannot be a {@link Memory}, and a byte for each of its elements. */
public final class BooleanCopies {
    private static final long LOW_BITS = 0x7f7f7f7f7f7f7f7fL;
    private static final long FIRST = RawMemory.INTERNAL ? RawMemory.offsetOfElements(new boolean[0]) : 0;

    private BooleanCopies() {}

    public static void toBytes(boolean[] flags, int first, int length, Memory to, long at) {
        Objects.checkFromIndexSize(first, length, flags.length);
        if (at < 0 || length > to.writable - at) {
            for (int i = 0; i < length; i++) {
                to.put(at + i, 1, flags[first + i] ? 1 : 0);
            }
            return;
        }
        try {
            RawMemory.copy(flags, FIRST + first, to.base, to.offset + at, length);
        } finally {
            Reference.reachabilityFence(to);
        }
    }

    /** A peer may have sent any byte, but the JVM allows only 0 and 1 in the array. */
    public static void fromBytes(Memory from, long at, boolean[] flags, int first, int length) {
        Objects.checkFromIndexSize(first, length, flags.length);
        int words = RawMemory.INTERNAL ? length / Long.BYTES : 0;
        for (int i = 0; i < words; i++) {
            long offset = (long) i * Long.BYTES;
            long bytes = from.get(at + offset, Long.BYTES);
            long nonZero = (((bytes & LOW_BITS) + LOW_BITS) | bytes) & ~LOW_BITS;
            RawMemory.putLong(flags, FIRST + first + offset, nonZero >>> 7);
        }
        for (int i = words * Long.BYTES; i < length; i++) {
            flags[first + i] = from.get(at + i, 1) != 0;
        }
    }
}
