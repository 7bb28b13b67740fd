package io.verbena.btl.sm;

import io.verbena.spi.btl.Endpoint;
import io.verbena.spi.btl.FragmentHandler;
import io.verbena.spi.memory.Memory;
import io.verbena.spi.memory.RawMemory;

/** The receiving end of a {@link Ring}. */
final class RingReader {
    /** One busy peer must not keep a poll from the others, or from returning. */
    private static final int BATCH = 64;

    private final Endpoint from;
    private final FragmentHandler handler;
    private final long base;
    private final long slots;
    private final int size;
    private final int sizeBits;
    private long position;

    RingReader(Endpoint from, FragmentHandler handler, long base, int size, long slots) {
        this.from = from;
        this.handler = handler;
        this.base = base;
        this.size = size;
        this.slots = slots;
        sizeBits = Integer.numberOfTrailingZeros(size);
    }

    int poll() {
        int read = 0;
        while (read < BATCH && readOne()) {
            read++;
        }
        return read;
    }

    private boolean readOne() {
        int offset = (int) position & (size - 1);
        long cell = base + Ring.CELLS + offset;
        long mark = RawMemory.getLongAcquire(cell);
        if (!Ring.isOf(mark, Ring.lap(position, sizeBits))) {
            return false;
        }
        int kind = Ring.kind(mark);
        if (kind == Ring.SKIP) {
            position += size - offset;
        } else {
            int length = Ring.length(mark);
            long data = kind == Ring.INLINE ? cell + Ring.PAYLOAD : slots + RawMemory.getLong(cell + Ring.PAYLOAD);
            handler.onFragment(
                    from,
                    RawMemory.getLong(cell + Ring.HEADER0),
                    RawMemory.getLong(cell + Ring.HEADER1),
                    Memory.ALL,
                    data,
                    length);
            position = kind == Ring.INLINE ? Ring.endOfInline(position, length) : position + Ring.CELL;
        }
        RawMemory.putLongRelease(base + Ring.CONSUMED, position);
        return true;
    }
}
