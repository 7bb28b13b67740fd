package io.verbena.pml.ob1;

import io.verbena.mca.VerbenaException;
import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.memory.Memory;

/**
 * The two header words of a fragment, and the words that follow them in a control fragment.
 *
 * <pre>
 * type        word 0, above the type   word 1             payload
 * MATCH       context, sequence        source, tag        the whole message
 * MATCH_LOST  context, sequence        source, tag        none: the sender's buffer was lost
 * RNDV        context, sequence        source, tag        size, send id, whether it can be registered, address or 0
 * CANCEL      context, sequence        send id            none: drop that RNDV, unless it has been matched
 * CANCEL_ACK  -                        send id            none: the RNDV is dropped
 * ACK         -                        send id, recv id   position, length, total wanted: send these as FRAGs
 * FRAG        position                 recv id            a piece of the message
 * FRAG_LOST   length                   recv id            none: these bytes will never come
 * PUT         -                        send id, recv id   position, length, total wanted, key, address
 * FIN         position                 recv id            bytes put, which is all of the piece or none
 * WRITE       -                        send id, recv id   position, length, total wanted, address
 * WRITE_FIN   length                   recv id            none: these bytes are in place
 * READ_FIN    -                        send id, recv id   position, length, total wanted: the receiver has read these
 * THROTTLE    generation               1 or 0             none: stop or resume eager sends
 * WINDOW      -                        sequence           none: all before this have been read
 * </pre>
 *
 * The first four are matched in the order of their sequence numbers. The rest may arrive in any order.
 */
@Hot
final class Ob1Header {
    static final int MATCH = 0;
    static final int MATCH_LOST = 1;
    static final int RNDV = 2;
    static final int CANCEL = 3;
    static final int PUT = 4;
    static final int FRAG = 5;
    static final int FIN = 6;
    static final int FRAG_LOST = 7;
    static final int THROTTLE = 8;
    static final int WRITE = 9;
    static final int WRITE_FIN = 10;
    static final int READ_FIN = 11;
    static final int ACK = 12;
    static final int CANCEL_ACK = 13;
    static final int WINDOW = 14;

    static final int RNDV_WORDS = 4;
    static final int WRITE_WORDS = 4;
    static final int ACK_WORDS = 3;
    static final int PUT_WORDS = 5;

    private static final int TYPE_BITS = 4;

    private Ob1Header() {}

    static long ordered(int type, int context, int sequence) {
        return pair(sequence, context << TYPE_BITS | type);
    }

    static long of(int type, long value) {
        return value << TYPE_BITS | type;
    }

    static int type(long header0) {
        return (int) header0 & ((1 << TYPE_BITS) - 1);
    }

    static long value(long header0) {
        return header0 >>> TYPE_BITS;
    }

    static int context(long header0) {
        return low(header0) >>> TYPE_BITS;
    }

    static int sequence(long header0) {
        return high(header0);
    }

    static long pair(int high, int low) {
        return (long) high << Integer.SIZE | Integer.toUnsignedLong(low);
    }

    static int high(long pair) {
        return (int) (pair >> Integer.SIZE);
    }

    static int low(long pair) {
        return (int) pair;
    }

    /** Reads one word of a control fragment's payload. */
    static long word(Memory data, long offset, int length, int index) {
        if (index >= length / Long.BYTES) {
            throw malformed("is cut short");
        }
        return data.get(offset + (long) Long.BYTES * index, Long.BYTES);
    }

    /** Checks that a range which a peer has named lies within a message. */
    static void checkRange(long position, long length, long size) {
        if (position < 0 || length < 0 || position > size - length) {
            throw malformed("names " + length + " bytes at " + position + " of a message of " + size);
        }
    }

    @Cold
    static VerbenaException malformed(String what) {
        return new VerbenaException(
                "pml ob1 received a fragment that " + what + ".",
                "Check that every rank runs the same version of Verbena. If so, a transport has damaged it: try another btl.");
    }
}
