package io.verbena.runtime.datatype;

import java.lang.foreign.MemorySegment;

/** Copies a few bytes without the cost of entering the JDK's copy, whose profile all kinds of segment share. */
public interface ShortCopy {
    /** The copy that has been compiled for segments like these two. */
    static ShortCopy between(MemorySegment from, MemorySegment to) {
        return Mover.packing(from, to);
    }

    /** Takes any length. The two ranges must not overlap. */
    void copy(MemorySegment from, long source, MemorySegment to, long target, long length);
}
