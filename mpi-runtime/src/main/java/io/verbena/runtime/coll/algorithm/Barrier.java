package io.verbena.runtime.coll.algorithm;

import io.verbena.runtime.coll.schedule.Lane;
import io.verbena.runtime.coll.schedule.Tree;

/** Barriers. */
public final class Barrier {
    private Barrier() {}

    /** Up a tree and down again. */
    public static void tree(Lane lane, Tree.Shape shape) {
        Tree tree = lane.tree(shape, 2, 0);
        fanIn(lane, tree);
        fanOut(lane, tree);
    }

    /** The root goes on once every rank has come. */
    public static void fanIn(Lane lane, Tree tree) {
        for (int i = 0; i < tree.children(); i++) {
            lane.awaitSignal(tree.child(i));
        }
        if (!tree.isRoot()) {
            lane.signal(tree.parent());
        }
    }

    /** Every rank goes on once the root has come. */
    public static void fanOut(Lane lane, Tree tree) {
        if (!tree.isRoot()) {
            lane.awaitSignal(tree.parent());
        }
        for (int i = tree.children() - 1; i >= 0; i--) {
            lane.signal(tree.child(i));
        }
    }

    /** A token goes round once to see that all have come, and once to tell them. */
    public static void doubleRing(Lane lane) {
        for (int turn = 0; turn < 2; turn++) {
            if (lane.rank() == 0) {
                lane.signal(lane.around(1));
            }
            lane.awaitSignal(lane.around(-1));
            if (lane.rank() != 0) {
                lane.signal(lane.around(1));
            }
        }
    }

    public static void recursiveDoubling(Lane lane) {
        int size = lane.size();
        if (PowerOfTwo.sitsOut(lane)) {
            lane.signal(lane.rank() - 1);
            lane.awaitSignal(lane.rank() - 1);
            return;
        }
        if (PowerOfTwo.isPaired(lane)) {
            lane.awaitSignal(lane.rank() + 1);
        }
        for (int bit = 1; bit < PowerOfTwo.virtualSize(size); bit *= 2) {
            int partner = PowerOfTwo.rankOf(PowerOfTwo.virtualRankOf(lane.rank(), size) ^ bit, size);
            lane.signal(partner);
            lane.awaitSignal(partner);
        }
        if (PowerOfTwo.isPaired(lane)) {
            lane.signal(lane.rank() + 1);
        }
    }

    /** Dissemination: signals go ahead by 1, 2, 4 and so on. */
    public static void bruck(Lane lane) {
        for (int distance = 1; distance < lane.size(); distance *= 2) {
            lane.signal(lane.around(distance));
            lane.awaitSignal(lane.around(-distance));
        }
    }
}
