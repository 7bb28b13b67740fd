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
        stored.guard(at, length);
        to.guard(toOffset, length);
        for (long done = 0; done < length; ) {
            long whole = wholeValues(at + done, length - done);
            if (whole > 0) {
                MemorySegment.copy(stored.segment(), theirs, at + done, to.segment(), ours, toOffset + done, whole);
            } else {
                to.put(toOffset + done, 1, stored.get((at + done) ^ (width - 1), 1));
            }
            done += Math.max(1, whole * width);
        }
    }

    @Override
    public void write(long at, Memory from, long fromOffset, long length) {
        stored.guard(at, length);
        from.guard(fromOffset, length);
        for (long done = 0; done < length; ) {
            long whole = wholeValues(at + done, length - done);
            if (whole > 0) {
                MemorySegment.copy(from.segment(), ours, fromOffset + done, stored.segment(), theirs, at + done, whole);
            } else {
                stored.put((at + done) ^ (width - 1), 1, from.get(fromOffset + done, 1));
            }
            done += Math.max(1, whole * width);
        }
    }

    /** A piece of a message may begin or end inside a value. */
    private long wholeValues(long at, long length) {
        return at % width == 0 ? length / width : 0;
    }
}
