package io.verbena.runtime.coll.schedule;

import io.verbena.platform.jit.Inline;
import io.verbena.platform.memory.Memory;
import io.verbena.platform.memory.ScratchPool;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The memory of one schedule, as one space of numbers, so that algorithms can do arithmetic on them. The high bits of
 * a place pick a buffer, and the rest are an offset in it. Place 0 is an empty buffer.
 */
final class Places {
    static final int OFFSET_BITS = 52;

    private final ScratchPool pool;
    private Memory[] memories = {Memory.EMPTY, Memory.EMPTY, Memory.EMPTY, Memory.EMPTY};
    private ScratchPool.@Nullable Block[] loans = new ScratchPool.Block[memories.length];
    private int count = 1;

    Places(ScratchPool pool) {
        this.pool = pool;
    }

    long of(Memory memory) {
        for (int i = 1; i < count; i++) {
            if (memories[i].equals(memory)) {
                return (long) i << OFFSET_BITS;
            }
        }
        return add(memory);
    }

    private long add(Memory memory) {
        if (count == memories.length) {
            memories = Arrays.copyOf(memories, 2 * count);
            loans = Arrays.copyOf(loans, 2 * count);
        }
        memories[count] = memory;
        return (long) count++ << OFFSET_BITS;
    }

    /** Makes these the first two buffers, in the place of any that are. */
    @Inline
    void setOperands(Memory source, Memory target) {
        memories[1] = source;
        memories[2] = target;
        if (count < 3) {
            count = 3;
        }
    }

    /** The bytes of scratch memory that are on loan. */
    long borrowed() {
        long bytes = 0;
        for (int i = 1; i < count; i++) {
            bytes += loans[i] == null ? 0 : memories[i].size();
        }
        return bytes;
    }

    long borrow(long bytes) {
        ScratchPool.Block block;
        try {
            block = pool.take(bytes);
        } catch (OutOfMemoryError e) {
            throw new MpiError(ErrorClass.NO_MEM, "there is no memory for a copy of " + bytes + " bytes", e);
        }
        long place = add(block.memory());
        loans[count - 1] = block;
        return place;
    }

    Memory memory(long place) {
        return memories[(int) (place >>> OFFSET_BITS)];
    }

    static long offset(long place) {
        return place & ((1L << OFFSET_BITS) - 1);
    }

    int count() {
        return count;
    }

    /** Forgets all but the first {@code kept} buffers, and returns those that were borrowed. */
    void truncate(int kept) {
        while (count > kept) {
            ScratchPool.Block loan = loans[--count];
            if (loan != null) {
                loan.release();
                loans[count] = null;
            }
            memories[count] = Memory.EMPTY;
        }
    }
}
