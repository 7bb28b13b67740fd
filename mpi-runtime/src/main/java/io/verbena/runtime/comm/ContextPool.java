package io.verbena.runtime.comm;

import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.spi.pml.Pml;
import java.util.BitSet;

/**
 * Hands out the context numbers on which this process receives, a block for each communicator. It goes round the whole
 * space before it reuses one, so what is still in flight on a freed communicator is not taken for a new one's.
 */
final class ContextPool {
    private static final int BLOCK = Communicator.STREAMS;
    private static final int BLOCKS = (Pml.MAX_CONTEXT + 1) / BLOCK;

    private final BitSet taken = new BitSet();
    private int next;

    /** Returns the first number of a free block. */
    int take() {
        int block = taken.nextClearBit(next);
        if (block >= BLOCKS) {
            block = taken.nextClearBit(0);
        }
        if (block >= BLOCKS) {
            throw new MpiError(
                    ErrorClass.OTHER,
                    "this process has " + BLOCKS + " communicators, which is the limit; free those no longer needed");
        }
        taken.set(block);
        next = block + 1;
        return block * BLOCK;
    }

    void release(int context) {
        taken.clear(context / BLOCK);
    }
}
