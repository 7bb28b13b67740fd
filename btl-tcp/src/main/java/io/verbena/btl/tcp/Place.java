package io.verbena.btl.tcp;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A position in a registered buffer, which moves on as a put does. */
final class Place {
    private MemorySegment buffer = MemorySegment.NULL;
    private long offset;

    /** Kept until the position moves, so that polling an idle socket makes no garbage. */
    private @Nullable MemorySegment rest;

    @SuppressWarnings({"ReferenceEquality", "MemorySegmentReferenceEquality"
    }) // Segments that are equal may differ in length.
    Place set(MemorySegment newBuffer, long newOffset) {
        if (buffer != newBuffer || offset != newOffset) {
            buffer = newBuffer;
            offset = newOffset;
            rest = null;
        }
        return this;
    }

    void advance(int bytes) {
        set(buffer, offset + bytes);
    }

    /** Lets go of the buffer. */
    void clear() {
        set(MemorySegment.NULL, 0);
    }

    boolean isNative() {
        return buffer.isNative();
    }

    long address() {
        return buffer.address() + offset;
    }

    /** The buffer from here on. */
    MemorySegment rest() {
        if (rest == null) {
            rest = offset == 0 ? buffer : buffer.asSlice(offset);
        }
        return rest;
    }

    void copyFrom(MemorySegment source, long at, int length) {
        MemorySegment.copy(source, at, buffer, offset, length);
    }
}
