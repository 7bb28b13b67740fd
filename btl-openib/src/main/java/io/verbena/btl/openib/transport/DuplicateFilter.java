package io.verbena.btl.openib.transport;

import io.verbena.platform.jit.Inline;

/** Remembers which of a path's fragments have arrived, in a bit for each between the oldest missing and the newest. */
final class DuplicateFilter {
    private static final int MOST_AHEAD = 1 << 28;

    private int oldestMissing;
    private int seenBeyond;

    /** Circular, by sequence number. */
    private long[] bits = new long[1];

    /** Whether more fragments would have overtaken one than their receiver could hold. */
    boolean isFarAhead(int sequence) {
        return ahead(sequence) >= MOST_AHEAD;
    }

    private int ahead(int sequence) {
        return (sequence - oldestMissing) << 1 >> 1;
    }

    /** Notes an arrival; false if it is a duplicate. */
    @Inline
    boolean add(int sequence) {
        if (sequence == oldestMissing && seenBeyond == 0) {
            oldestMissing = (sequence + 1) & OpenibFrame.SEQUENCE_BITS;
            return true;
        }
        return addOutOfTurn(sequence);
    }

    private boolean addOutOfTurn(int sequence) {
        int ahead = ahead(sequence);
        if (ahead >= bits.length * Long.SIZE) {
            grow(2 * Integer.highestOneBit(ahead / Long.SIZE));
        }
        if (ahead < 0 || has(bits, sequence)) {
            return false;
        }
        flip(bits, sequence);
        for (seenBeyond++; has(bits, oldestMissing); seenBeyond--) {
            flip(bits, oldestMissing);
            oldestMissing = (oldestMissing + 1) & OpenibFrame.SEQUENCE_BITS;
        }
        return true;
    }

    private void grow(int words) {
        long[] larger = new long[words];
        for (int ahead = 0; ahead < bits.length * Long.SIZE; ahead++) {
            if (has(bits, oldestMissing + ahead)) {
                flip(larger, oldestMissing + ahead);
            }
        }
        bits = larger;
    }

    private static boolean has(long[] bits, int sequence) {
        return (bits[(sequence >>> 6) & (bits.length - 1)] & (1L << sequence)) != 0;
    }

    private static void flip(long[] bits, int sequence) {
        bits[(sequence >>> 6) & (bits.length - 1)] ^= 1L << sequence;
    }
}
