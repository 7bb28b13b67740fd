package io.verbena.runtime.coll.algorithm;

import io.verbena.runtime.coll.schedule.Blocks;
import io.verbena.runtime.coll.schedule.Lane;
import io.verbena.runtime.coll.schedule.Tree;

/**
 * Reductions to all ranks; {@code out} may be {@code in}. Each element is either computed once and copied, or computed
 * everywhere from the same operands in the same order, so all ranks get the same bits.
 */
public final class Allreduce {
    private Allreduce() {}

    /** Up a tree to rank 0, and down again. */
    public static void throughRoot(Lane lane, Tree.Shape shape, long in, long out, long bytes, long segmentWish) {
        Reduce.tree(lane, shape, 2, in, out, bytes, 0, segmentWish);
        lane.awaitAll();
        Bcast.tree(lane, lane.tree(shape, 2, 0), out, bytes, segmentWish);
    }

    public static void recursiveDoubling(Lane lane, long in, long out, long bytes) {
        int size = lane.size();
        long inbox = size == 2 && in != out ? out : lane.scratch(bytes);
        long sum = PowerOfTwo.reducePairs(lane, in, out, inbox, bytes);
        if (!PowerOfTwo.sitsOut(lane)) {
            int vrank = PowerOfTwo.virtualRankOf(lane.rank(), size);
            for (int bit = 1; bit < PowerOfTwo.virtualSize(size); bit *= 2) {
                int partner = PowerOfTwo.rankOf(vrank ^ bit, size);
                boolean lower = (vrank & bit) == 0;
                lane.exchange(partner, sum, bytes, partner, inbox, bytes);
                lane.combine(lower ? sum : inbox, lower ? inbox : sum, out, bytes);
                sum = out;
            }
            lane.copy(sum, out, bytes);
        }
        PowerOfTwo.shareResult(lane, out, bytes);
    }

    /** For commutative operations. With a segment size, it goes round once for every such segment a rank. */
    public static void ring(Lane lane, long in, long out, long bytes, long segmentWish) {
        long turn = Segmentation.size(bytes, Math.min(bytes, segmentWish) * lane.size(), lane.unit());
        for (long at = 0; at < bytes; at += turn) {
            Blocks parts = lane.parts().split(lane.size(), Math.min(turn, bytes - at), lane.unit());
            ReduceScatter.passRound(lane, in + at, out + at, parts);
            Allgather.ring(lane, out + at, parts);
            lane.reuseScratch();
        }
    }

    /** For commutative operations. Each rank reduces one part and sends it to all: two rounds, of many messages. */
    public static void direct(Lane lane, long in, long out, long bytes) {
        int size = lane.size();
        Blocks parts = lane.parts().split(size, bytes, lane.unit());
        long own = parts.offset(lane.rank());
        long length = parts.size(lane.rank());
        long inbox = lane.scratch((size - 1) * length);
        for (int distance = 1; distance < size; distance++) {
            lane.receive(lane.around(-distance), inbox + (distance - 1) * length, length);
        }
        for (int distance = 1; distance < size; distance++) {
            int to = lane.around(distance);
            lane.send(to, in + parts.offset(to), parts.size(to));
        }
        lane.awaitAll();
        for (int distance = 1; distance < size; distance++) {
            int from = lane.around(-distance);
            lane.receive(from, out + parts.offset(from), parts.size(from));
        }
        long sum = in + own;
        for (int distance = 1; distance < size; distance++) {
            lane.combine(sum, inbox + (distance - 1) * length, out + own, length);
            sum = out + own;
        }
        lane.copy(sum, out + own, length);
        for (int distance = 1; distance < size; distance++) {
            lane.send(lane.around(distance), out + own, length);
        }
    }

    /** Reduce-scatter by recursive halving, and all-gather by recursive doubling. It keeps rank order. */
    public static void rabenseifner(Lane lane, long in, long out, long bytes) {
        int size = lane.size();
        int vsize = PowerOfTwo.virtualSize(size);
        Blocks parts = lane.parts().split(vsize, bytes, lane.unit());
        int own = ReduceScatter.halve(lane, in, out, parts, true);
        for (int count = 1; own >= 0 && count < vsize; count *= 2) {
            int partner = PowerOfTwo.rankOf(PowerOfTwo.virtualRankOf(lane.rank(), size) ^ (vsize / 2 / count), size);
            BlockRanges.receive(lane, partner, out, parts, (own & -count) ^ count, count);
            BlockRanges.send(lane, partner, out, parts, own & -count, count);
            lane.awaitAll();
        }
        PowerOfTwo.shareResult(lane, out, bytes);
    }
}
