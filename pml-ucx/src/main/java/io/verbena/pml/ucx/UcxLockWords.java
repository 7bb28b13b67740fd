package io.verbena.pml.ucx;

import io.verbena.platform.memory.RawMemory;
import io.verbena.spi.pml.RemoteWindow;
import io.verbena.spi.rcache.Registrar;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * The words of this process's windows, in one block that UCX allocates. Only such memory has atomic operations within a
 * host, and one block costs each peer one mapping.
 */
final class UcxLockWords {
    /** Each word has a cache line. */
    static final int STRIDE = 64;

    private static final int SLOT = RemoteWindow.WORDS * STRIDE;
    private static final int SLOTS = 512;

    /** Empty if there is no block. */
    final byte[] key;

    private final Registrar.@Nullable Pinned block;
    private final long start;
    private final BitSet taken = new BitSet();

    UcxLockWords(UcxRegistrar registrar) {
        block = registrar.allocate((long) SLOTS * SLOT);
        start = block == null ? 0 : UcxRegistrar.addressOf(block.localKey());
        key = block == null ? new byte[0] : registrar.packKey(block.localKey());
    }

    /** Returns the address of one window's words, or 0 if there are no more. */
    long take() {
        int slot = taken.nextClearBit(0);
        if (key.length == 0 || slot == SLOTS) {
            return 0;
        }
        taken.set(slot);
        long address = start + (long) slot * SLOT;
        for (long word = 0; word < RemoteWindow.WORDS; word++) {
            RawMemory.putLong(address + word * STRIDE, 0);
        }
        return address;
    }

    void giveBack(long address) {
        taken.clear((int) ((address - start) / SLOT));
    }

    void close() {
        if (block != null) {
            block.close();
        }
    }
}
