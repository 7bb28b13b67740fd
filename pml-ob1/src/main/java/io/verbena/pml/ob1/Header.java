package io.verbena.pml.ob1;

import io.verbena.mca.VerbenaException;
import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.memory.Memory;

/**
 * The two header words of a fragment, and the words that follow them in a control fragment.
 *
 * <pre>
 * type      word 0, above the type    word 1            payload
 * MATCH     context, sequence         source, tag       the whole message
 * VOID      context, sequence         source, tag       none: the sender's buffer was lost
 * OFFER     context, sequence         source, tag       size, send id, whether it can be registered, address or 0
 * CANCEL    context, sequence         send id           none: withdraw that offer, unless it has been matched
 * COPY      -                         send id, recv id  position, length, total wanted
 * PUT       -                         send id, recv id  position, length, total wanted, key, address
 * DATA      position                  recv id           a piece of the message
 * PUT_DONE  position                  recv id           bytes moved, which is all of the piece or none
 * LOST      length                    recv id           none: these bytes will never come
 * HOLD      generation                1 or 0            none: stop or resume eager sends
 * WRITE     -                         send id, recv id  position, length, total wanted, address
 * WRITTEN   length                    recv id           none: these bytes are in place
 * TAKEN     -                         send id, recv id  position, length, total wanted: the receiver has read these
 * CANCELLED -                         send id           none: the offer is withdrawn
 * </pre>
 *
 * The first four are matched in the order of their sequence numbers. The rest may arrive in any order.
 */
@Hot
final class Header {
    static final int MATCH = 0;
    static final int VOID = 1;
    static final int OFFER = 2;
    static final int CANCEL = 3;
    static final int PUT = 4;
    static final int DATA = 5;
    static final int PUT_DONE = 6;
    static final int LOST = 7;
    static final int HOLD = 8;
    static final int WRITE = 9;
    static final int WRITTEN = 10;
    static final int TAKEN = 11;
    static final int COPY = 12;
    static final int CANCELLED = 13;

    static final int OFFER_WORDS = 4;
    static final int WRITE_WORDS = 4;
    static final int COPY_WORDS = 3;
    static final int PUT_WORDS = 5;

    private static final int TYPE_BITS = 4;

    private Header() {}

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
