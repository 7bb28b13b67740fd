package io.verbena.runtime.coll.algorithm;

import io.verbena.runtime.coll.schedule.Lane;

/**
 * Fits any number of ranks to an algorithm for a power of two. Each of the algorithm's <em>virtual ranks</em> stands for one
 * rank or for two neighbours, of which the lower takes part and the upper hands over its data and waits.
 */
final class PowerOfTwo {
    private PowerOfTwo() {}

    static int virtualSize(int size) {
        return Integer.highestOneBit(size);
    }

    /** The rank that takes part for a vrank; {@code size} for the vrank after the last. */
    static int rankOf(int vrank, int size) {
        return vrank + Math.min(vrank, size - virtualSize(size));
    }

    static int virtualRankOf(int rank, int size) {
        int pairs = size - virtualSize(size);
        return rank < 2 * pairs ? rank / 2 : rank - pairs;
    }

    static boolean isPaired(Lane lane) {
        return lane.rank() < 2 * (lane.size() - virtualSize(lane.size()));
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

    /** A vrank's number with its bits in reverse order. */
    static int mirror(int vrank, int vsize) {
        return vsize == 1 ? 0 : Integer.reverse(vrank) >>> (Integer.numberOfLeadingZeros(vsize) + 1);
    }
}
