package io.verbena.runtime.coll.algorithm;

import io.verbena.runtime.coll.schedule.Blocks;
import io.verbena.runtime.coll.schedule.Lane;
import io.verbena.runtime.coll.schedule.Tree;

/** Gathers. Only the root's {@code out} and {@code blocks} matter. */
public final class Gather {
    private Gather() {}

    /** Each rank sends to the root; if {@code invited}, only when the root is ready for it. */
    public static void linear(Lane lane, long in, long bytes, long out, Blocks blocks, int root, boolean invited) {
        if (lane.rank() != root) {
            if (invited) {
                lane.awaitSignal(root);
            }
            lane.sendBlock(root, in, bytes);
            return;
        }
        int previous = Lane.NO_TICKET;
        for (int step = 1; step < lane.size(); step++) {
            int from = lane.around(step);
            int ticket = lane.receiveBlock(from, out + blocks.offset(from), blocks.size(from));
            if (invited) {
                lane.signal(from);
                lane.await(previous);
                previous = ticket;
            }
        }
        lane.deliver(in, bytes, out + blocks.offset(root), blocks.size(root));
    }

    /** Up a binomial tree, for blocks of one size. */
    public static void binomial(Lane lane, long in, long bytes, long out, Blocks blocks, int root) {
        Tree tree = lane.tree(Tree.Shape.NOMIAL, 2, root);
        if (!tree.isRoot() && tree.children() == 0) {
            lane.send(tree.parent(), in, bytes);
            return;
        }
        long block = tree.isRoot() ? blocks.size(0) : bytes;
        long subtree = tree.isRoot() && root == 0 ? out : lane.scratch(tree.span() * block);
        for (int i = 0; i < tree.children(); i++) {
            // Blocks that travel together are found by their size.
            lane.schedule().wantWholeMessages(!tree.isRoot() || tree.childSpan(i) > 1);
            lane.receive(tree.child(i), subtree + tree.childDistance(i) * block, tree.childSpan(i) * block);
        }
        lane.deliver(in, bytes, subtree, block);
        lane.awaitAll();
        if (tree.isRoot()) {
            long fromRootOn = (lane.size() - root) * block;
            lane.copy(subtree, out + root * block, fromRootOn);
            lane.copy(subtree + fromRootOn, out, root * block);
        } else {
            lane.send(tree.parent(), subtree, tree.span() * block);
        }
    }
}
