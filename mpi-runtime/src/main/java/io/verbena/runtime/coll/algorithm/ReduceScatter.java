package io.verbena.runtime.coll.algorithm;

import io.verbena.runtime.coll.schedule.Blocks;
import io.verbena.runtime.coll.schedule.Lane;

/** Reductions that leave each rank one of some packed blocks. {@code out} is apart from {@code in}. */
public final class ReduceScatter {
    private ReduceScatter() {}

    /** Reduces to rank 0, which then scatters. */
    public static void throughRoot(Lane lane, long in, long out, Blocks blocks) {
        long sum = lane.rank() == 0 ? lane.scratch(blocks.total()) : 0;
        Reduce.binomial(lane, in, sum, blocks.total(), 0);
        Scatter.linear(lane, sum, blocks, out, blocks.size(lane.rank()), 0, true);
    }

    /** Every rank computes everything, and keeps its block. */
    public static void recursiveDoubling(Lane lane, long in, long out, Blocks blocks) {
        long sum = lane.scratch(blocks.total());
        Allreduce.recursiveDoubling(lane, in, sum, blocks.total());
        lane.copy(sum + blocks.offset(lane.rank()), out, blocks.size(lane.rank()));
    }

    /** For commutative operations. */
    public static void ring(Lane lane, long in, long out, Blocks blocks) {
        long work = lane.scratch(blocks.total());
        passRound(lane, in, work, blocks);
        lane.copy(work + blocks.offset(lane.rank()), out, blocks.size(lane.rank()));
    }

    /** Leaves this rank's block, reduced, in its place in {@code work}, which may be {@code in}. */
    static void passRound(Lane lane, long in, long work, Blocks blocks) {
        long largest = 0;
        for (int i = 0; i < blocks.count(); i++) {
            largest = Math.max(largest, blocks.size(i));
        }
        long inbox = work == in ? lane.scratch(largest) : 0;
        for (int step = 1; step < lane.size(); step++) {
            int leaving = lane.around(-step);
            int arriving = lane.around(-step - 1);
            long at = blocks.offset(arriving);
            long arrived = work == in ? inbox : work + at;
            lane.exchange(
                    lane.around(1),
                    (step == 1 ? in : work) + blocks.offset(leaving),
                    blocks.size(leaving),
                    lane.around(-1),
                    arrived,
                    blocks.size(arriving));
            lane.combine(arrived, in + at, work + at, blocks.size(arriving));
        }
        lane.copy(in, work, lane.size() == 1 ? blocks.total() : 0);
    }

    /**
     * Recursive halving. Starting with the farthest partner needs a commutative operation. Starting with the nearest,
     * the butterfly, keeps rank order, and costs one more message.
     */
    public static void halving(Lane lane, long in, long out, Blocks blocks, boolean nearestFirst) {
        int size = lane.size();
        int vsize = PowerOfTwo.virtualSize(size);
        Blocks parts = lane.parts().clear();
        for (int vrank = 0; vrank < vsize; vrank++) {
            parts.add(parts.total(), blocks.span(PowerOfTwo.rankOf(vrank, size), PowerOfTwo.rankOf(vrank + 1, size)));
        }
        long work = lane.scratch(blocks.total());
        int own = halve(lane, in, work, parts, nearestFirst);
        if (own >= 0) {
            for (int to = PowerOfTwo.rankOf(own, size); to < PowerOfTwo.rankOf(own + 1, size); to++) {
                if (to == lane.rank()) {
                    lane.copy(work + blocks.offset(to), out, blocks.size(to));
                } else {
                    lane.send(to, work + blocks.offset(to), blocks.size(to));
                }
            }
        }
        int vrank = PowerOfTwo.virtualRankOf(lane.rank(), size);
        int holder = PowerOfTwo.rankOf(nearestFirst ? PowerOfTwo.mirror(vrank, vsize) : vrank, size);
        if (holder != lane.rank()) {
            lane.await(lane.receive(holder, out, blocks.size(lane.rank())));
        }
    }

    /**
     * Reduces a part for each {@linkplain PowerOfTwo vrank} into {@code work}, which may be {@code in}.
     *
     * @return the part that this rank ends with, or -1 if it sits out
     */
    static int halve(Lane lane, long in, long work, Blocks parts, boolean nearestFirst) {
        int size = lane.size();
        int vsize = parts.count();
        long sum = PowerOfTwo.isPaired(lane)
                ? PowerOfTwo.reducePairs(
                        lane,
                        in,
                        work,
                        work != in || PowerOfTwo.sitsOut(lane) ? work : lane.scratch(parts.total()),
                        parts.total())
                : in;
        if (PowerOfTwo.sitsOut(lane)) {
            return -1;
        }
        int vrank = PowerOfTwo.virtualRankOf(lane.rank(), size);
        int first = 0;
        long inbox = 0;
        for (int count = vsize / 2; count > 0; count /= 2) {
            int bit = nearestFirst ? vsize / 2 / count : count;
            boolean lower = (vrank & bit) == 0;
            int given = lower ? first + count : first;
            first = lower ? first : first + count;
            long at = parts.offset(first);
            long bytes = parts.span(first, first + count);
            if (sum == work && inbox == 0) {
                inbox = lane.scratch(bytes);
            }
            long arrived = sum == work ? inbox : work + at;
            int partner = PowerOfTwo.rankOf(vrank ^ bit, size);
            lane.exchange(
                    partner, sum + parts.offset(given), parts.span(given, given + count), partner, arrived, bytes);
            lane.combine(lower ? sum + at : arrived, lower ? arrived : sum + at, work + at, bytes);
            sum = work;
        }
        lane.copy(sum, work, parts.total());
        return first;
    }
}
