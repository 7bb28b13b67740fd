package io.verbena.btl.openib.transport;

import io.verbena.platform.jit.Inline;
import io.verbena.platform.memory.RawMemory;
import java.lang.invoke.VarHandle;

/**
 * A fragment on the wire, in the byte order of the host.
 *
 * <pre>
 *  0  header word 0       the PML's
 *  8  header word 1
 * 16  sequence            counts the fragments offered to one path, in 31 bits; negative for a control frame
 * 20  credits:24 path:8   the credits of the channel that carries the frame; the path that it was offered to
 * 24  payload
 *     checksum            in a ring on a device that may store a write's bytes in any order, after padding to 8 bytes
 *     length, mark        in a ring only, after that
 * </pre>
 *
 * A frame that is resent round a failed path keeps its sequence and path, by which the receiver knows a duplicate.
 */
final class OpenibFrame {
    static final int HEADER = 24;
    static final int FOOTER = 8;
    static final int CHECKSUM = 8;
    static final int SEQUENCE_BITS = Integer.MAX_VALUE;

    /** Control frame: the sender has halted the named path's generations before that in header word 0. */
    static final int PATH_LOST = -1;

    /** Control frame: the sender has made a ring. The header words are its address, and its generation and key; the payload, its shape. */
    static final int RING_OFFER = -2;

    /** Control frame: the sender is closing, and will confirm nothing more. */
    static final int GOODBYE = -3;

    /** Fragments that travel together; see {@link Coalescer}. */
    static final int BATCH = -4;

    private static final int WORD1 = 8;
    private static final int SEQUENCE = 16;
    private static final int CREDITS_AND_PATH = 20;

    private OpenibFrame() {}

    static boolean carriesFragments(int sequence) {
        return sequence >= 0 || sequence == BATCH;
    }

    /** The most bytes that a frame with this payload takes. */
    static int mostBytes(int length) {
        return sizeInRing(length) + CHECKSUM;
    }

    /** Without a checksum. */
    static int sizeInRing(int length) {
        return HEADER + ((length + 7) & -8) + FOOTER;
    }

    @Inline
    static void write(long at, long header0, long header1, int sequence, int path, long credits) {
        RawMemory.putLong(at, header0);
        RawMemory.putLong(at + WORD1, header1);
        RawMemory.putInt(at + SEQUENCE, sequence);
        RawMemory.putInt(at + CREDITS_AND_PATH, (int) credits << Byte.SIZE | path);
    }

    static long header0(long at) {
        return RawMemory.getLong(at);
    }

    static long header1(long at) {
        return RawMemory.getLong(at + WORD1);
    }

    static int sequence(long at) {
        return RawMemory.getInt(at + SEQUENCE);
    }

    static int path(long at) {
        return RawMemory.getInt(at + CREDITS_AND_PATH) & 0xff;
    }

    /** How far the frame's credits are ahead of a count that is near them; negative if they are behind. */
    static int creditsBeyond(long at, long known) {
        int credits = RawMemory.getInt(at + CREDITS_AND_PATH) >> Byte.SIZE;
        return (credits - (int) known) << Byte.SIZE >> Byte.SIZE;
    }

    static void writeFooter(long end, int length, int mark) {
        RawMemory.putInt(end - FOOTER, length);
        RawMemory.putInt(end - Integer.BYTES, mark);
    }

    /** Covers all else of a frame in a ring, from its start to its end. Each step is a bijection, so no single word can differ unseen. */
    static long checksum(long start, long end) {
        long sum = RawMemory.getLong(end - FOOTER);
        for (long at = start; at < end - FOOTER - CHECKSUM; at += Long.BYTES) {
            sum = (sum ^ (sum >>> 32)) * 0x9e37_79b9_7f4a_7c15L + RawMemory.getLong(at);
        }
        return sum;
    }

    /** The fence keeps reads of the frame, and of the next mark, from moving before this one. */
    static int mark(long end) {
        int mark = RawMemory.getInt(end - Integer.BYTES);
        VarHandle.acquireFence();
        return mark;
    }

    static int length(long end) {
        return RawMemory.getInt(end - FOOTER);
    }
}
