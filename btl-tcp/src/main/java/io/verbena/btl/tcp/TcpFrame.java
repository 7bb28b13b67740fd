package io.verbena.btl.tcp;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.memory.RawMemory;
import java.io.IOException;

/**
 * The header in front of everything on a link, in the byte order of the hosts, which is little-endian.
 *
 * <pre>
 * 0      4        8        16       24
 * | kind | length | word 0 | word 1 | length bytes ...
 * </pre>
 */
final class TcpFrame {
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

    /** The most that the parameters of any peer allow. */
    private static final int LONGEST_FRAGMENT = 64 << 20;

    private static final int LENGTH = 4;
    private static final int WORD_0 = 8;
    private static final int WORD_1 = 16;

    private TcpFrame() {}

    static void write(long at, int kind, int length, long word0, long word1) {
        RawMemory.putInt(at, kind);
        RawMemory.putInt(at + LENGTH, length);
        RawMemory.putLong(at + WORD_0, word0);
        RawMemory.putLong(at + WORD_1, word1);
    }

    static int kind(long at) {
        return RawMemory.getInt(at);
    }

    @Hot
    static int length(long at) throws IOException {
        int length = RawMemory.getInt(at + LENGTH);
        if (length < 0 || (length > LONGEST_FRAGMENT && kind(at) == FRAGMENT)) {
            throw new IOException("it sent a frame of the impossible length " + length);
        }
        return length;
    }

    static long word0(long at) {
        return RawMemory.getLong(at + WORD_0);
    }

    static long word1(long at) {
        return RawMemory.getLong(at + WORD_1);
    }
}
