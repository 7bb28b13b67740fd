package io.verbena.runtime.coll.algorithm;

import io.verbena.runtime.coll.schedule.Lane;

/** Prefix reductions; {@code out} may be {@code in}. An exclusive one leaves rank 0's {@code out} alone. */
public final class Scan {
    private Scan() {}

    /** Each rank waits for the one before. */
    public static void linear(Lane lane, long in, long out, long bytes, boolean exclusive) {
        int rank = lane.rank();
        long through = in;
        if (rank > 0) {
            long before = lane.scratch(bytes);
            through = exclusive ? lane.scratch(bytes) : out;
            lane.await(lane.receive(rank - 1, before, bytes));
            lane.combine(before, in, through, bytes);
            lane.copy(before, out, exclusive ? bytes : 0);
        } else if (!exclusive) {
            lane.copy(in, out, bytes);
        }
        if (rank + 1 < lane.size()) {
            lane.send(rank + 1, through, bytes);
        }
    }

    /** The range of ranks that each has reduced doubles in every round. */
    public static void recursiveDoubling(Lane lane, long in, long out, long bytes, boolean exclusive) {
        int rank = lane.rank();
        long inbox = lane.scratch(bytes);
        long through = exclusive ? lane.scratch(bytes) : out;
        lane.copy(in, through, bytes);
        for (int distance = 1; distance < lane.size(); distance *= 2) {
            long arriving = rank >= distance ? bytes : 0;
            long leaving = rank + distance < lane.size() ? bytes : 0;
            lane.exchange(rank + distance, through, leaving, rank - distance, inbox, arriving);
            lane.combine(inbox, through, through, arriving);
            if (exclusive && distance == 1) {
                lane.copy(inbox, out, arriving);
            } else if (exclusive) {
                lane.combine(inbox, out, out, arriving);
            }
        }
    }
}
