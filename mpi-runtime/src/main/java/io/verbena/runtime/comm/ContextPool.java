package io.verbena.runtime.comm;

import io.verbena.spi.pml.Pml;
import java.util.BitSet;

/**
 * Hands out the context numbers on which this process receives, a block for each communicator. It goes round the whole
 * space before it reuses one, so what is still in flight on a freed communicator is not taken for a new one's.
 */
final class ContextPool {
    /** Stands for a block where there was none left. */
    static final int NONE = -1;

    private static final int BLOCK = CommCore.STREAMS;
    static final int BLOCKS = (Pml.MAX_CONTEXT + 1) / BLOCK;

    private final BitSet taken = new BitSet();
    private int next;

    /** Returns the first number of a free block, or {@link #NONE}. */
    int take() {
        int block = taken.nextClearBit(next);
        if (block >= BLOCKS) {
            block = taken.nextClearBit(0);
        }
        if (block >= BLOCKS) {
            return NONE;
        }
        taken.set(block);
        next = block + 1;
        return block * BLOCK;
    }

    void release(int context) {
        if (context != NONE) {
            taken.clear(context / BLOCK);
        }
    }
}
