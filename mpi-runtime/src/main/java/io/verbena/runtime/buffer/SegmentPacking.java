package io.verbena.runtime.buffer;

import io.verbena.platform.memory.Memory;
import io.verbena.platform.memory.Slices;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.spi.memory.BufferLostException;
import io.verbena.spi.memory.Layout;
import org.jspecify.annotations.Nullable;

/** Copies between a user's memory and a packed stream. */
final class SegmentPacking {
    private SegmentPacking() {}

    static void pack(
            UserBuffers edge,
            @Nullable Object buffer,
            long origin,
            long count,
            Layout layout,
            Memory to,
            long toOffset) {
        Memory given = edge.memoryOf(buffer, Access.READ);
        Memory memory = reachable(buffer, given, layout);
        long bytes = count * layout.size();
        try {
            if (bytes > 0) {
                layout.pack(memory, origin + memory.size() - given.size(), 0, to, toOffset, bytes);
            }
        } catch (IllegalStateException e) {
            throw closed(e);
        }
    }

    static void unpack(
            UserBuffers edge,
            @Nullable Object buffer,
            long origin,
            Layout layout,
            Memory from,
            long fromOffset,
            long bytes) {
        Memory given = edge.memoryOf(buffer, Access.WRITE);
        Memory memory = reachable(buffer, given, layout);
        try {
            if (bytes > 0) {
                layout.unpack(memory, origin + memory.size() - given.size(), 0, from, fromOffset, bytes);
            }
        } catch (IllegalStateException e) {
            throw closed(e);
        }
    }

    /** Memory that ends where the buffer does, and holds all that the layout may reach. */
    private static Memory reachable(@Nullable Object buffer, Memory given, Layout layout) {
        return (layout.trueLowerBound() < 0 || layout.extent() < 0) && !given.hasCopier()
                ? BufferChecks.memoryOf(Slices.wholeOf(buffer), Access.READ)
                : given;
    }

    private static MpiError closed(IllegalStateException cause) {
        return new MpiError(ErrorClass.BUFFER, BufferLostException.WHAT + " during the call", cause);
    }
}
