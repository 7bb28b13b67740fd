package io.verbena.runtime.buffer;

import io.verbena.platform.memory.BooleanCopies;
import io.verbena.platform.memory.Memory;
import io.verbena.platform.memory.ScratchPool;
import io.verbena.spi.memory.Layout;

/** Copies between a {@code boolean[]} and a packed stream. A layout with holes works on an image of the array. */
final class BooleanPacking {
    /** Marks the bytes of an image that no data has reached. */
    private static final byte HOLE = 2;

    private BooleanPacking() {}

    static void pack(ScratchPool scratch, boolean[] flags, long origin, long count, Layout layout, Memory to, long at) {
        long bytes = count * layout.size();
        if (bytes == 0) {
            return;
        }
        int low = (int) BufferChecks.lowest(origin, count, layout);
        if (layout.isContiguous(count)) {
            BooleanCopies.toBytes(flags, low, (int) bytes, to, at);
            return;
        }
        int span = (int) BufferChecks.highest(origin, count, layout) - low;
        ScratchPool.Block image = scratch.take(span);
        BooleanCopies.toBytes(flags, low, span, image.memory(), 0);
        layout.pack(image.memory(), origin - low, 0, to, at, bytes);
        image.release();
    }

    static void unpack(
            ScratchPool scratch, boolean[] flags, long origin, Layout layout, Memory from, long at, long bytes) {
        if (bytes == 0) {
            return;
        }
        long count = Math.ceilDiv(bytes, layout.size());
        int low = (int) BufferChecks.lowest(origin, count, layout);
        if (layout.isContiguous(count)) {
            BooleanCopies.fromBytes(from, at, flags, low, (int) bytes);
            return;
        }
        int span = (int) BufferChecks.highest(origin, count, layout) - low;
        ScratchPool.Block block = scratch.take(span + bytes);
        Memory image = block.memory();
        for (int i = 0; i < span; i++) {
            image.put(i, 1, HOLE);
        }
        // A peer may have sent any byte, HOLE included.
        for (long i = 0; i < bytes; i++) {
            image.put(span + i, 1, (byte) (from.get(at + i, 1) == 0 ? 0 : 1));
        }
        layout.unpack(image, origin - low, 0, image, span, bytes);
        for (int i = 0; i < span; i++) {
            long value = image.get(i, 1);
            if (value != HOLE) {
                flags[low + i] = value != 0;
            }
        }
        block.release();
    }
}
