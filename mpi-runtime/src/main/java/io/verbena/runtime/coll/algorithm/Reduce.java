package io.verbena.runtime.coll.algorithm;

import io.verbena.runtime.coll.schedule.Blocks;
import io.verbena.runtime.coll.schedule.Lane;
import io.verbena.runtime.coll.schedule.Tree;

/** Reductions to one rank. Only the root's {@code out} matters, and it may be {@code in}. */
public final class Reduce {
    private Reduce() {}

    public static void binomial(Lane lane, long in, long out, long bytes, int root) {
        tree(lane, Tree.Shape.NOMIAL, 2, in, out, bytes, root, 0);
    }

    /** Up a tree, segment by segment. If order matters, the tree's top is rank 0, which passes the result on. */
    public static void tree(
            Lane lane, Tree.Shape shape, int fanout, long in, long out, long bytes, int root, long segmentWish) {
        if (lane.isCommutative()) {
            up(lane, lane.tree(shape, fanout, root), in, out, bytes, segmentWish);
        } else {
            inOrder(lane, shape, fanout, in, out, bytes, root, segmentWish);
        }
    }

    /** Like {@link #tree}, but always in rank order. */
    public static void inOrder(
            Lane lane, Tree.Shape shape, int fanout, long in, long out, long bytes, int root, long segmentWish) {
        long result = lane.rank() == 0 && root != 0 ? lane.scratch(bytes) : out;
        up(lane, lane.tree(shape, fanout, 0), in, result, bytes, segmentWish);
        if (root != 0 && lane.rank() == 0) {
            lane.send(root, result, bytes);
        } else if (root != 0 && lane.rank() == root) {
            lane.awaitAll();
            lane.await(lane.receive(0, out, bytes));
        }
    }

    private static void up(Lane lane, Tree tree, long in, long out, long bytes, long segmentWish) {
        long segment = Segmentation.size(bytes, segmentWish, lane.unit());
        int children = tree.children();
        // Two of each buffer take turns, so that one travels while the other is combined.
        long inbox = children == 0 ? 0 : lane.scratch(children == 1 && segment == bytes ? segment : 2 * segment);
        long outbox = children == 0 || tree.isRoot() ? 0 : lane.scratch(Math.min(bytes, 2 * segment));
        int arriving = children == 0 ? Lane.NO_TICKET : lane.receive(tree.child(0), inbox, segment);
        int arrivals = 0;
        int leaving = Lane.NO_TICKET;
        for (long at = 0; at < bytes; at += segment) {
            long length = Math.min(segment, bytes - at);
            long sum = in + at;
            long into = tree.isRoot() ? out + at : outbox + at % (2 * segment);
            for (int i = 0; i < children; i++) {
                int current = arriving;
                long arrived = inbox + arrivals++ % 2 * segment;
                long nextLength = i + 1 < children ? length : Math.min(segment, bytes - at - length);
                arriving = lane.receive(tree.child((i + 1) % children), inbox + arrivals % 2 * segment, nextLength);
                lane.await(current);
                lane.combine(sum, arrived, into, length);
                sum = into;
            }
            if (tree.isRoot()) {
                lane.copy(sum, into, length);
            } else {
                int previous = leaving;
                leaving = lane.send(tree.parent(), sum, length);
                lane.await(previous);
            }
        }
    }

    /** Reduce-scatter by recursive halving, and then a gather. */
    public static void rabenseifner(Lane lane, long in, long out, long bytes, int root) {
        int size = lane.size();
        int vsize = PowerOfTwo.virtualSize(size);
        Blocks parts = lane.parts().split(vsize, bytes, lane.unit());
        long work = lane.rank() == root ? out : lane.scratch(bytes);
        int own = ReduceScatter.halve(lane, in, work, parts, true);
        if (lane.rank() == root) {
            for (int part = 0; part < vsize; part++) {
                if (part != own) {
                    lane.receive(
                            PowerOfTwo.rankOf(PowerOfTwo.mirror(part, vsize), size),
                            out + parts.offset(part),
                            parts.size(part));
                }
            }
            lane.awaitAll();
        } else if (own >= 0) {
            lane.send(root, work + parts.offset(own), parts.size(own));
        }
    }
}
