package io.verbena.system.soak;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;

/** Contents that follow from a key, and differ from place to place, so that a stale or shifted byte shows. */
public final class Pattern {
    private Pattern() {}

    static long word(long key, long index) {
        long mixed = (key + index) * 0x9E3779B97F4A7C15L;
        return mixed ^ (mixed >>> 29);
    }

    public static MemorySegment of(long key, long size) {
        MemorySegment words = MemorySegment.ofArray(new long[Math.toIntExact(size / Long.BYTES + 1)]);
        for (long at = 0; at < words.byteSize(); at += Long.BYTES) {
            words.set(JAVA_LONG_UNALIGNED, at, word(key, at));
        }
        return words.asSlice(0, size);
    }

    /** Throws an error that names the first wrong byte, if there is one. */
    public static void check(MemorySegment expected, MemorySegment found, Object what) {
        long at = expected.mismatch(found);
        if (at >= 0) {
            throw new AssertionError("WRONG BYTE %d of %d: %02x for %02x, in %s"
                    .formatted(at, expected.byteSize(), found.get(JAVA_BYTE, at), expected.get(JAVA_BYTE, at), what));
        }
    }
}
