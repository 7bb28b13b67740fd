package io.verbena.runtime.datatype;

import java.lang.foreign.MemorySegment;

/** Copies a few bytes without the cost of entering the JDK's copy, whose profile all kinds of segment share. */
public final class ShortCopy {
    private ShortCopy() {}

    /** Takes any length. The two ranges must not overlap. */
    public static void copy(MemorySegment from, long source, MemorySegment to, long target, long length) {
        Mover.packing(from, to).copy(from, source, to, target, length);
    }
}
