package io.verbena.btl.sm;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.verbena.spi.memory.RawMemory;
import io.verbena.spi.memory.SharedFile;
import java.lang.foreign.Arena;
import java.lang.invoke.VarHandle;

/** Reads and writes words of mapped memory by address. Nothing that sm maps is ever unmapped. */
final class Shared {
    static final int LINE = 64;
    static final long PAGE = 4096;

    private static final VarHandle WORD = JAVA_LONG.varHandle();

    private Shared() {}

    static long map(SharedFile file, long offset, long length) {
        return file.map(offset, length, Arena.global()).address();
    }

    static long wholePages(long bytes) {
        return Math.ceilDiv(bytes, PAGE) * PAGE;
    }

    static long get(long address) {
        return (long) WORD.get(RawMemory.ALL, address);
    }

    static long getAcquire(long address) {
        return (long) WORD.getAcquire(RawMemory.ALL, address);
    }

    static void set(long address, long value) {
        WORD.set(RawMemory.ALL, address, value);
    }

    static void setRelease(long address, long value) {
        WORD.setRelease(RawMemory.ALL, address, value);
    }

    static long getAndIncrement(long address) {
        return (long) WORD.getAndAdd(RawMemory.ALL, address, 1L);
    }
}
