package io.verbena.platform.memory;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/** Shows a typed buffer of the other byte order as if it held the same values in this machine's. */
final class SwappedBytes implements MemoryCopier {
    private static final ByteOrder OTHER =
            ByteOrder.nativeOrder() == ByteOrder.BIG_ENDIAN ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;

    private final Memory stored;
    private final int width;
    private final ValueLayout ours;
    private final ValueLayout theirs;

    SwappedBytes(Memory stored, int width) {
        this.stored = stored;
        this.width = width;
        ours = width == Long.BYTES
                ? ValueLayout.JAVA_LONG_UNALIGNED
                : width == Integer.BYTES ? ValueLayout.JAVA_INT_UNALIGNED : ValueLayout.JAVA_SHORT_UNALIGNED;
        theirs = ours.withOrder(OTHER);
    }

    @Override
    public void read(long at, Memory to, long toOffset, long length) {
        swap(stored, at, to, toOffset, length, true);
    }

    @Override
    public void write(long at, Memory from, long fromOffset, long length) {
        swap(from, fromOffset, stored, at, length, false);
    }

    private void swap(Memory from, long source, Memory to, long target, long length, boolean reading) {
        from.guard(source, length);
        to.guard(target, length);
        // A piece of a message may begin or end inside a value, whose stored bytes are then found one by one.
        int mirror = width - 1;
        for (long done = 0; done < length; ) {
            long whole = ((reading ? source : target) + done) % width == 0 ? (length - done) / width : 0;
            if (whole > 0) {
                MemorySegment.copy(from.segment(), ours, source + done, to.segment(), theirs, target + done, whole);
            } else {
                to.put(
                        (target + done) ^ (reading ? 0 : mirror),
                        1,
                        from.get((source + done) ^ (reading ? mirror : 0), 1));
            }
            done += Math.max(1, whole * width);
        }
    }
}
