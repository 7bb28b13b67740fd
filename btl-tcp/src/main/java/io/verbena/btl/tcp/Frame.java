package io.verbena.btl.tcp;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/**
 * The header in front of everything on a link, in little-endian order.
 *
 * <pre>
 * 0      4        8        16       24
 * | kind | length | word 0 | word 1 | length bytes ...
 * </pre>
 */
final class Frame {
    static final int HEADER_BYTES = 24;

    /** The words are the PML's. */
    static final int FRAGMENT = 1;
    /** Word 0 is a registration's key, and word 1 an offset into its range. */
    static final int PUT = 2;
    /** A put that wants an {@link #ACK}. */
    static final int PUT_AND_ACK = 3;
    /** Word 0 counts the puts on this link that are now in place. */
    static final int ACK = 4;
    /** The sender has finalized; the end of the stream follows. */
    static final int GOODBYE = 5;

    private static final ValueLayout.OfInt INT = JAVA_INT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    private static final ValueLayout.OfLong LONG = JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    /** The most that the parameters of any peer allow. */
    private static final int LONGEST_FRAGMENT = 64 << 20;

    private static final int LENGTH = 4;
    private static final int WORD_0 = 8;
    private static final int WORD_1 = 16;

    private Frame() {}

    static void write(MemorySegment to, long at, int kind, int length, long word0, long word1) {
        to.set(INT, at, kind);
        to.set(INT, at + LENGTH, length);
        to.set(LONG, at + WORD_0, word0);
        to.set(LONG, at + WORD_1, word1);
    }

    static int kind(MemorySegment in, long at) {
        return in.get(INT, at);
    }

    static int length(MemorySegment in, long at) throws IOException {
        int length = in.get(INT, at + LENGTH);
        if (length < 0 || (length > LONGEST_FRAGMENT && kind(in, at) == FRAGMENT)) {
            throw new IOException("it sent a frame of the impossible length " + length);
        }
        return length;
    }

    static long word0(MemorySegment in, long at) {
        return in.get(LONG, at + WORD_0);
    }

    static long word1(MemorySegment in, long at) {
        return in.get(LONG, at + WORD_1);
    }
}
