package io.verbena.runtime.buffer;

import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.spi.memory.Layout;
import io.verbena.spi.memory.Memory;
import java.lang.foreign.MemorySegment;

/** Copies between a user's memory and a packed stream. */
final class Segments {
    private Segments() {}

    static void pack(Memory memory, long origin, long count, Layout layout, MemorySegment to, long toOffset) {
        long bytes = count * layout.size();
        try {
            if (bytes > 0) {
                layout.pack(memory.segment(), origin, 0, to, toOffset, bytes);
            }
        } catch (IllegalStateException e) {
            throw closed(e);
        }
    }

    static void unpack(Memory memory, long origin, Layout layout, MemorySegment from, long fromOffset, long bytes) {
        try {
            if (bytes > 0) {
                layout.unpack(memory.segment(), origin, 0, from, fromOffset, bytes);
            }
        } catch (IllegalStateException e) {
            throw closed(e);
        }
    }

    private static MpiError closed(IllegalStateException cause) {
        return new MpiError(ErrorClass.BUFFER, "the buffer's arena was closed during the call", cause);
    }
}
