package io.verbena.runtime.coll.algorithm;

import io.verbena.runtime.coll.schedule.Lane;

/**
 * Fits any number of ranks to an algorithm for a power of two. Each of the algorithm's <em>seats</em> stands for one
 * rank or for two neighbours, of which the lower takes part and the upper hands over its data and waits.
 */
final class Fold {
    private Fold() {}

    static int seats(int size) {
        return Integer.highestOneBit(size);
    }

    /** The rank that takes part for a seat; {@code size} for the seat after the last. */
    static int rankOf(int seat, int size) {
        return seat + Math.min(seat, size - seats(size));
    }

    static int seatOf(int rank, int size) {
        int pairs = size - seats(size);
        return rank < 2 * pairs ? rank / 2 : rank - pairs;
    }

    static boolean isPaired(Lane lane) {
        return lane.rank() < 2 * (lane.size() - seats(lane.size()));
    }

    static boolean sitsOut(Lane lane) {
        return isPaired(lane) && lane.rank() % 2 == 1;
    }

    /** Reduces each pair into its lower rank's {@code work}, and returns where this rank's contribution is now. */
    static long reducePairs(Lane lane, long in, long work, long spare, long bytes) {
        if (sitsOut(lane)) {
            lane.await(lane.send(lane.rank() - 1, in, bytes));
        } else if (isPaired(lane)) {
            lane.await(lane.receive(lane.rank() + 1, spare, bytes));
            lane.combine(in, spare, work, bytes);
            return work;
        }
        return in;
    }

    /** Passes a result on to the rank that sat out. */
    static void shareResult(Lane lane, long data, long bytes) {
        if (sitsOut(lane)) {
            lane.await(lane.receive(lane.rank() - 1, data, bytes));
        } else if (isPaired(lane)) {
            lane.send(lane.rank() + 1, data, bytes);
        }
    }

    /** A seat's number with its bits in reverse order. */
    static int mirror(int seat, int seats) {
        return seats == 1 ? 0 : Integer.reverse(seat) >>> (Integer.numberOfLeadingZeros(seats) + 1);
    }
}
