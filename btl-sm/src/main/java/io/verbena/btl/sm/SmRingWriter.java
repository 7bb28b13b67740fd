package io.verbena.btl.sm;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import io.verbena.platform.memory.Memory;
import io.verbena.platform.memory.RawMemory;
import io.verbena.spi.memory.Payload;

/** The sending end of a {@link SmRing}. */
final class SmRingWriter {
    /** Longer fragments go to a slot, so that a ring always holds several records. */
    private static final int INLINE_FRACTION = 8;

    private static final int CLAIMED_BYTES = 8 * SmRing.LINE;

    private final long base;
    private final int size;
    private final int sizeBits;
    private final int inlineLimit;
    private final SmSlotPool slots;
    /** A bit for each cell, set if it starts with payload. */
    private final long[] dirty;

    private long position;
    private long consumed;

    /** A record may end here at the latest, without a look at the reader or a new lap. */
    private long roomUntil;

    SmRingWriter(long base, int size, SmSlotPool slots) {
        this.base = base;
        this.size = size;
        this.slots = slots;
        sizeBits = Integer.numberOfTrailingZeros(size);
        inlineLimit = size / INLINE_FRACTION;
        dirty = new long[size / SmRing.CELL / Long.SIZE];
    }

    @Inline
    boolean write(long header0, long header1, Payload payload, long from, int length) {
        boolean inline = length <= inlineLimit;
        int inRing = inline ? length : Long.BYTES;
        long end = SmRing.endOfInline(position, inRing);
        if (end > roomUntil) {
            if (!makeRoom(inRing)) {
                return false;
            }
            end = SmRing.endOfInline(position, inRing);
        }
        long cell = cellAt(position);
        if (inline) {
            if (end - position > SmRing.CELL) {
                markDirty(indexAt(position) + 1, indexAt(end - 1));
            }
            payload.pack(from, Memory.ALL, cell + SmRing.PAYLOAD, length);
        } else {
            long slot = slots.fill(payload, from, length, this, end);
            if (slot < 0) {
                return false;
            }
            RawMemory.putLong(cell + SmRing.PAYLOAD, slot);
        }
        RawMemory.putLong(cell + SmRing.HEADER0, header0);
        RawMemory.putLong(cell + SmRing.HEADER1, header1);
        publish(inline ? SmRing.INLINE : SmRing.IN_SLOT, length, end);
        if (inRing <= SmRing.LINE - SmRing.PAYLOAD && position % CLAIMED_BYTES == 0) {
            claimLinesAhead();
        }
        return true;
    }

    /**
     * A store to a line that the reader has cached stalls all later stores. Stores in a row wait together, so a stream of
     * short records then waits once for several lines.
     */
    @Hot
    private void claimLinesAhead() {
        long end = position + 2 * CLAIMED_BYTES;
        if (consumed >= end - size) {
            for (long line = end - CLAIMED_BYTES; line < end; line += SmRing.LINE) {
                RawMemory.putLong(cellAt(line), 0);
            }
        }
    }

    /** Whether the reader has finished with everything before a position. */
    @Hot
    boolean hasConsumed(long end) {
        if (consumed < end) {
            consumed = RawMemory.getLongAcquire(base + SmRing.HEAD);
        }
        return consumed >= end;
    }

    /** Counts every record as consumed, which frees their slots. */
    void abandon() {
        consumed = Long.MAX_VALUE;
    }

    /** Finds room for a record and for the cell after it, skipping to the next lap if the record would wrap. */
    @Hot
    private boolean makeRoom(int length) {
        long nextLap = (position | (size - 1)) + 1;
        long start = SmRing.endOfInline(position, length) > nextLap ? nextLap : position;
        if (!hasConsumed(SmRing.endOfInline(start, length) + SmRing.CELL - size)) {
            return false;
        }
        if (start != position) {
            publish(SmRing.PADDING, 0, start);
        }
        roomUntil = Math.min((position | (size - 1)) + 1, consumed + size - SmRing.CELL);
        return true;
    }

    @Hot
    private void publish(int kind, int length, long end) {
        long start = position;
        position = end;
        int next = indexAt(position);
        if ((dirty[next / Long.SIZE] & 1L << next) != 0) {
            dirty[next / Long.SIZE] ^= 1L << next;
            RawMemory.putLong(cellAt(position), 0);
        }
        RawMemory.putLongRelease(cellAt(start), SmRing.descriptor(SmRing.lap(start, sizeBits), kind, length));
    }

    @Inline
    private void markDirty(int first, int last) {
        int word = first / Long.SIZE;
        long bits = -1L << first;
        for (; word < last / Long.SIZE; word++, bits = -1L) {
            dirty[word] |= bits;
        }
        dirty[word] |= bits & -1L >>> ~last;
    }

    private int indexAt(long at) {
        return ((int) at & (size - 1)) / SmRing.CELL;
    }

    private long cellAt(long at) {
        return base + SmRing.CELLS + (at & (size - 1));
    }
}
