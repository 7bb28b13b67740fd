package io.verbena.btl.sm;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import io.verbena.platform.memory.Memory;
import io.verbena.platform.memory.RawMemory;
import io.verbena.spi.btl.Endpoint;
import io.verbena.spi.btl.FragmentHandler;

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

    /** The address of the next record, and the lap that its mark will have. */
    private long cell;

    private long lap;

    RingReader(Endpoint from, FragmentHandler handler, long base, int size, long slots) {
        this.from = from;
        this.handler = handler;
        this.base = base;
        this.size = size;
        this.slots = slots;
        sizeBits = Integer.numberOfTrailingZeros(size);
        cell = base + Ring.CELLS;
        lap = Ring.lap(0, sizeBits);
    }

    @Inline
    int poll() {
        long mark = RawMemory.getLongAcquire(cell);
        return Ring.isOf(mark, lap) ? drain(mark) : 0;
    }

    @Hot(apart = true)
    private int drain(long mark) {
        int read = 0;
        do {
            int kind = Ring.kind(mark);
            if (kind == Ring.SKIP) {
                position = (position | (size - 1)) + 1;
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
                position = Ring.endOfInline(position, kind == Ring.INLINE ? length : 0);
            }
            RawMemory.putLongRelease(base + Ring.CONSUMED, position);
            cell = base + Ring.CELLS + (position & (size - 1));
            lap = Ring.lap(position, sizeBits);
            mark = RawMemory.getLongAcquire(cell);
        } while (++read < BATCH && Ring.isOf(mark, lap));
        return read;
    }
}
