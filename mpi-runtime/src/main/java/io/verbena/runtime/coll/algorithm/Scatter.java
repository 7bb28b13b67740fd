package io.verbena.runtime.coll.algorithm;

import io.verbena.runtime.coll.schedule.Blocks;
import io.verbena.runtime.coll.schedule.Lane;
import io.verbena.runtime.coll.schedule.Tree;

/** Scatters. Only the root's {@code in} and {@code blocks} matter. */
public final class Scatter {
    private Scatter() {}

    /** The root sends to each rank, either all at once or one after another. */
    public static void linear(Lane lane, long in, Blocks blocks, long out, long bytes, int root, boolean atOnce) {
        if (lane.rank() != root) {
            lane.await(lane.receiveBlock(root, out, bytes));
            return;
        }
        for (int step = 1; step < lane.size(); step++) {
            int to = lane.around(step);
            int ticket = lane.sendBlock(to, in + blocks.offset(to), blocks.size(to));
            lane.await(atOnce ? Lane.NO_TICKET : ticket);
        }
        lane.deliver(in + blocks.offset(root), blocks.size(root), out, bytes);
    }

    /** Down a binomial tree, for blocks of one size. */
    public static void binomial(Lane lane, long in, Blocks blocks, long out, long bytes, int root) {
        Tree tree = lane.tree(Tree.Shape.NOMIAL, 2, root);
        if (!tree.isRoot() && tree.children() == 0) {
            lane.await(lane.receive(tree.parent(), out, bytes));
            return;
        }
        long block = tree.isRoot() ? blocks.size(0) : bytes;
        long subtree = tree.isRoot() && root == 0 ? in : lane.scratch(tree.span() * block);
        if (tree.isRoot()) {
            long fromRootOn = (lane.size() - root) * block;
            lane.copy(in + root * block, subtree, fromRootOn);
            lane.copy(in, subtree + fromRootOn, root * block);
        } else {
            // Blocks that travel together are found by their size.
            lane.schedule().wantWholeMessages(true);
            lane.await(lane.receive(tree.parent(), subtree, tree.span() * block));
        }
        for (int i = tree.children() - 1; i >= 0; i--) {
            lane.send(tree.child(i), subtree + tree.childDistance(i) * block, tree.childSpan(i) * block);
        }
        lane.deliver(tree.isRoot() ? in + root * block : subtree, block, out, bytes);
    }
}
