package io.verbena.btl.openib.binding;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.memory.Memory;
import io.verbena.platform.memory.RawMemory;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;

/** Reads and writes the fields of C structures, by address. */
@Hot
final class VerbsStructs {
    private VerbsStructs() {}

    static int u8(long address) {
        return (int) Memory.ALL.get(address, Byte.BYTES) & 0xff;
    }

    static int u16(long address) {
        return (int) Memory.ALL.get(address, Short.BYTES) & 0xffff;
    }

    static int i32(long address) {
        return RawMemory.getInt(address);
    }

    static long i64(long address) {
        return RawMemory.getLong(address);
    }

    static void put8(long address, int value) {
        Memory.ALL.put(address, Byte.BYTES, value);
    }

    static void put16(long address, int value) {
        Memory.ALL.put(address, Short.BYTES, value);
    }

    static void put32(long address, int value) {
        RawMemory.putInt(address, value);
    }

    static void put64(long address, long value) {
        RawMemory.putLong(address, value);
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
