package io.verbena.runtime.datatype;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/** Reverses the byte order of packed predefined elements. */
final class ByteSwap {
    private ByteSwap() {}

    static void inPlace(Predefined type, MemorySegment stream, long offset, long bytes) {
        Predefined value = type.pairValue();
        if (value == null) {
            swap(type.base().size(), stream, offset, bytes);
            return;
        }
        for (long at = offset; at < offset + bytes; at += type.size()) {
            swap(value.size(), stream, at, value.size());
            swap(Integer.BYTES, stream, at + value.size(), Integer.BYTES);
        }
    }

    private static void swap(int width, MemorySegment stream, long offset, long bytes) {
        if (width > 1) {
            ValueLayout word =
                    width == 2 ? JAVA_SHORT_UNALIGNED : width == 4 ? JAVA_INT_UNALIGNED : JAVA_LONG_UNALIGNED;
            MemorySegment.copy(
                    stream,
                    word.withOrder(ByteOrder.LITTLE_ENDIAN),
                    offset,
                    stream,
                    word.withOrder(ByteOrder.BIG_ENDIAN),
                    offset,
                    bytes / width);
        }
    }
}
