package io.verbena.runtime.coll.algorithm;

import io.verbena.runtime.coll.schedule.Blocks;
import io.verbena.runtime.coll.schedule.Lane;
import io.verbena.runtime.coll.schedule.Tree;

/** Broadcasts. */
public final class Bcast {
    private Bcast() {}

    public static void binomial(Lane lane, long data, long bytes, int root) {
        tree(lane, lane.tree(Tree.Shape.NOMIAL, 2, root), data, bytes, 0);
    }

    /** Down a tree, with each segment passed on while the next arrives. */
    public static void tree(Lane lane, Tree tree, long data, long bytes, long segmentWish) {
        long segment = Segmentation.size(bytes, segmentWish, 1);
        int arriving = tree.isRoot() ? Lane.NO_TICKET : lane.receive(tree.parent(), data, segment);
        int leaving = Lane.NO_TICKET;
        for (long at = 0; at < bytes; at += segment) {
            long length = Math.min(segment, bytes - at);
            int current = arriving;
            if (!tree.isRoot()) {
                arriving = lane.receive(tree.parent(), data + at + length, Math.min(segment, bytes - at - length));
            }
            lane.await(current);
            int previous = leaving;
            for (int i = tree.children() - 1; i >= 0; i--) {
                leaving = lane.send(tree.child(i), data + at, length);
            }
            lane.await(previous);
        }
    }

    /** Half of the data goes down each side of a binary tree, and then ranks of opposite sides swap halves. */
    public static void splitBinaryTree(Lane lane, long data, long bytes, int root, long segmentWish) {
        Tree tree = lane.tree(Tree.Shape.BALANCED, 2, root);
        if (lane.size() < 3) {
            tree(lane, tree, data, bytes, segmentWish);
            return;
        }
        int leftRanks = lane.size() / 2;
        boolean oddOneOut = lane.size() % 2 == 0;
        long half = bytes / 2;
        if (tree.isRoot()) {
            sendSegments(lane, tree.child(0), data, half, segmentWish);
            sendSegments(lane, tree.child(1), data + half, bytes - half, segmentWish);
            lane.send(tree.rankAt(leftRanks), data + half, oddOneOut ? bytes - half : 0);
        } else if (tree.position() > leftRanks) {
            tree(lane, tree, data + half, bytes - half, segmentWish);
            int partner = tree.rankAt(tree.position() - leftRanks);
            lane.exchange(partner, data + half, bytes - half, partner, data, half);
        } else {
            tree(lane, tree, data, half, segmentWish);
            boolean alone = oddOneOut && tree.position() == leftRanks;
            int partner = alone ? root : tree.rankAt(tree.position() + leftRanks);
            lane.exchange(partner, data, alone ? 0 : half, partner, data + half, bytes - half);
        }
    }

    private static void sendSegments(Lane lane, int to, long data, long bytes, long segmentWish) {
        long segment = Segmentation.size(bytes, segmentWish, 1);
        for (long at = 0; at < bytes; at += segment) {
            lane.send(to, data + at, Math.min(segment, bytes - at));
        }
    }

    /** Scatters the data down a binomial tree, and gathers it everywhere, by doubling or round a ring. */
    public static void scatterAllgather(Lane lane, long data, long bytes, int root, boolean ring) {
        Blocks parts = lane.parts().split(lane.size(), bytes, 1);
        Tree tree = lane.tree(Tree.Shape.NOMIAL, 2, root);
        if (!tree.isRoot()) {
            BlockRanges.receive(lane, tree.parent(), data, parts, lane.rank(), tree.span());
            lane.awaitAll();
        }
        for (int i = tree.children() - 1; i >= 0; i--) {
            BlockRanges.send(lane, tree.child(i), data, parts, tree.child(i), tree.childSpan(i));
        }
        lane.awaitAll();
        // The root's buffer may be read-only, so it gathers into a copy.
        long whole = tree.isRoot() ? lane.scratch(bytes) : data;
        lane.copy(data + parts.offset(lane.rank()), whole + parts.offset(lane.rank()), parts.size(lane.rank()));
        if (ring) {
            Allgather.ring(lane, whole, parts);
        } else {
            Allgather.recursiveDoubling(lane, whole, parts);
        }
    }
}
