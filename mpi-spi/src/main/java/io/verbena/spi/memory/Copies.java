package io.verbena.spi.memory;

import java.lang.foreign.MemorySegment;

/**
 * Copies between a user's buffer and a transport's memory. The JDK's one {@code copy} sees every kind of segment in the
 * process, so compiled for all it makes six virtual calls. Behind a test of the class, the compiler knows the kind.
 */
@SuppressWarnings({"DuplicateBranches", "ReferenceEquality", "MemorySegmentReferenceEquality"})
final class Copies {
    private static final MemorySegment RAW = RawMemory.ALL;
    private static final Class<?> NATIVE = RAW.getClass();
    private static final Class<?> BYTES = MemorySegment.ofArray(new byte[0]).getClass();
    private static final Class<?> INTS = MemorySegment.ofArray(new int[0]).getClass();
    private static final Class<?> LONGS = MemorySegment.ofArray(new long[0]).getClass();
    private static final Class<?> DOUBLES = MemorySegment.ofArray(new double[0]).getClass();

    private Copies() {}

    static void out(MemorySegment buffer, long offset, MemorySegment to, long toOffset, long length) {
        Class<?> kind = buffer.getClass();
        if (to != RAW) {
            MemorySegment.copy(buffer, offset, to, toOffset, length);
        } else if (kind == NATIVE) {
            MemorySegment.copy(buffer, offset, RAW, toOffset, length);
        } else if (kind == DOUBLES) {
            MemorySegment.copy(buffer, offset, RAW, toOffset, length);
        } else if (kind == INTS) {
            MemorySegment.copy(buffer, offset, RAW, toOffset, length);
        } else if (kind == LONGS) {
            MemorySegment.copy(buffer, offset, RAW, toOffset, length);
        } else if (kind == BYTES) {
            MemorySegment.copy(buffer, offset, RAW, toOffset, length);
        } else {
            MemorySegment.copy(buffer, offset, RAW, toOffset, length);
        }
    }

    static void in(MemorySegment from, long fromOffset, MemorySegment buffer, long offset, long length) {
        Class<?> kind = buffer.getClass();
        if (from != RAW) {
            MemorySegment.copy(from, fromOffset, buffer, offset, length);
        } else if (kind == NATIVE) {
            MemorySegment.copy(RAW, fromOffset, buffer, offset, length);
        } else if (kind == DOUBLES) {
            MemorySegment.copy(RAW, fromOffset, buffer, offset, length);
        } else if (kind == INTS) {
            MemorySegment.copy(RAW, fromOffset, buffer, offset, length);
        } else if (kind == LONGS) {
            MemorySegment.copy(RAW, fromOffset, buffer, offset, length);
        } else if (kind == BYTES) {
            MemorySegment.copy(RAW, fromOffset, buffer, offset, length);
        } else {
            MemorySegment.copy(RAW, fromOffset, buffer, offset, length);
        }
    }
}
