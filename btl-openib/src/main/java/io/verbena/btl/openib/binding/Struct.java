package io.verbena.btl.openib.binding;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import io.verbena.spi.memory.RawMemory;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;

/** Reads and writes the fields of C structures, by address. */
final class Struct {
    private Struct() {}

    static int u8(long address) {
        return Byte.toUnsignedInt(RawMemory.ALL.get(JAVA_BYTE, address));
    }

    static int u16(long address) {
        return Short.toUnsignedInt(RawMemory.ALL.get(JAVA_SHORT_UNALIGNED, address));
    }

    static int i32(long address) {
        return RawMemory.ALL.get(JAVA_INT_UNALIGNED, address);
    }

    static long i64(long address) {
        return RawMemory.ALL.get(JAVA_LONG_UNALIGNED, address);
    }

    static void put8(long address, int value) {
        RawMemory.ALL.set(JAVA_BYTE, address, (byte) value);
    }

    static void put16(long address, int value) {
        RawMemory.ALL.set(JAVA_SHORT_UNALIGNED, address, (short) value);
    }

    static void put32(long address, int value) {
        RawMemory.ALL.set(JAVA_INT_UNALIGNED, address, value);
    }

    static void put64(long address, long value) {
        RawMemory.ALL.set(JAVA_LONG_UNALIGNED, address, value);
    }

    /** A view in network byte order. */
    static ByteBuffer bigEndian(long address, int length) {
        return RawMemory.ALL.asSlice(address, length).asByteBuffer();
    }

    /** Zeroed memory that lasts as long as the arena. */
    static long allocate(Arena arena, long size) {
        return arena.allocate(size, Long.BYTES).address();
    }
}
