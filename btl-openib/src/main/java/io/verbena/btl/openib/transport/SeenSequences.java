package io.verbena.btl.openib.transport;

/** Remembers which of a path's fragments have arrived, in a bit for each between the oldest missing and the newest. */
final class SeenSequences {
    private int oldestMissing;
    private int seenBeyond;

    /** Circular, by sequence number. */
    private long[] bits = new long[1];

    SeenSequences(int first) {
        oldestMissing = first;
    }

    /** Notes an arrival; false if it is a duplicate. */
    boolean add(int sequence) {
        if (sequence == oldestMissing && seenBeyond == 0) {
            oldestMissing = (sequence + 1) & Frame.SEQUENCE_BITS;
            return true;
        }
        return addOutOfTurn(sequence);
    }

    private boolean addOutOfTurn(int sequence) {
        int ahead = (sequence - oldestMissing) << 1 >> 1;
        while (ahead >= bits.length * Long.SIZE) {
            grow();
        }
        if (ahead < 0 || has(bits, sequence)) {
            return false;
        }
        flip(bits, sequence);
        for (seenBeyond++; has(bits, oldestMissing); seenBeyond--) {
            flip(bits, oldestMissing);
            oldestMissing = (oldestMissing + 1) & Frame.SEQUENCE_BITS;
        }
        return true;
    }

    private void grow() {
        long[] larger = new long[2 * bits.length];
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
