package io.verbena.btl.sm;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import io.verbena.platform.memory.Memory;
import io.verbena.platform.memory.RawMemory;
import io.verbena.spi.btl.Endpoint;
import io.verbena.spi.btl.FragmentHandler;

/** The receiving end of a {@link SmRing}. */
final class SmRingReader {
    /** One busy peer must not keep a poll from the others, or from returning. */
    private static final int BATCH = 64;

    private final Endpoint from;
    private final FragmentHandler handler;
    private final long base;
    private final long slots;
    private final int size;
    private final int sizeBits;
    private long position;

    /** The address of the next record, and the lap that its descriptor will have. */
    private long cell;

    private long lap;

    SmRingReader(Endpoint from, FragmentHandler handler, long base, int size, long slots) {
        this.from = from;
        this.handler = handler;
        this.base = base;
        this.size = size;
        this.slots = slots;
        sizeBits = Integer.numberOfTrailingZeros(size);
        cell = base + SmRing.CELLS;
        lap = SmRing.lap(0, sizeBits);
    }

    @Inline
    int poll() {
        long descriptor = RawMemory.getLongAcquire(cell);
        return SmRing.isOf(descriptor, lap) ? drain(descriptor) : 0;
    }

    @Hot(apart = true)
    private int drain(long descriptor) {
        int read = 0;
        do {
            int kind = SmRing.kind(descriptor);
            if (kind == SmRing.PADDING) {
                position = (position | (size - 1)) + 1;
            } else {
                int length = SmRing.length(descriptor);
                long data = kind == SmRing.INLINE
                        ? cell + SmRing.PAYLOAD
                        : slots + RawMemory.getLong(cell + SmRing.PAYLOAD);
                handler.onFragment(
                        from,
                        RawMemory.getLong(cell + SmRing.HEADER0),
                        RawMemory.getLong(cell + SmRing.HEADER1),
                        Memory.ALL,
                        data,
                        length);
                position = SmRing.endOfInline(position, kind == SmRing.INLINE ? length : 0);
            }
            RawMemory.putLongRelease(base + SmRing.HEAD, position);
            cell = base + SmRing.CELLS + (position & (size - 1));
            lap = SmRing.lap(position, sizeBits);
            descriptor = RawMemory.getLongAcquire(cell);
        } while (++read < BATCH && SmRing.isOf(descriptor, lap));
        return read;
    }
}
