package io.verbena.spi.memory;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * The slices of one array that begin where copies have begun. A native call can point into an array only by a slice,
 * and the compiler cannot be relied on to optimise a new one away. Threads may race here: a lost slice is made again.
 */
final class ArrayTails {
    private static final int PROBES = 8;
    private static final int MOST_SLOTS = 1 << 15;

    /** Keeps the slices small beside their array. */
    private static final int ARRAY_BYTES_PER_SLOT = 512;

    private final MemorySegment array;
    private @Nullable MemorySegment[] slots = new MemorySegment[PROBES];

    ArrayTails(MemorySegment array) {
        this.array = array;
    }

    /** The bytes from the offset to the end. */
    MemorySegment from(long offset) {
        @Nullable MemorySegment[] table = slots;
        long address = array.address() + offset;
        int home = (int) ((offset * 0x9E3779B97F4A7C15L) >>> Long.numberOfLeadingZeros(table.length - 1));
        for (int probe = 0; probe < PROBES; probe++) {
            int slot = (home + probe) & (table.length - 1);
            MemorySegment tail = table[slot];
            if (tail == null) {
                tail = array.asSlice(offset);
                table[slot] = tail;
                return tail;
            }
            if (tail.address() == address) {
                return tail;
            }
        }
        boolean mayGrow = table.length < Math.min(MOST_SLOTS, array.byteSize() / ARRAY_BYTES_PER_SLOT);
        slots = new MemorySegment[mayGrow ? 2 * table.length : table.length];
        return array.asSlice(offset);
    }
}
