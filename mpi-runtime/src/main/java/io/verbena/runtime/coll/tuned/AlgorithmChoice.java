package io.verbena.runtime.coll.tuned;

import io.verbena.runtime.coll.schedule.Tree;

/**
 * An algorithm and its settings.
 *
 * @param fanout the number of chains, the radix of a k-nomial tree, or the partners at a time of an all-to-all
 * @param segment the bytes of a pipeline's segment; 0 for no segments
 */
record AlgorithmChoice(Algorithm algorithm, int fanout, long segment) {
    static final int DEFAULT_FANOUT = 4;

    /** The tree of a broadcast or reduction. */
    Tree.Shape shape() {
        return switch (algorithm) {
            case LINEAR, BASIC_LINEAR -> Tree.Shape.FLAT;
            case CHAIN, PIPELINE -> Tree.Shape.CHAINS;
            case BINARY, BINARY_TREE -> Tree.Shape.BALANCED;
            default -> Tree.Shape.NOMIAL;
        };
    }

    /** That tree's fanout. */
    int branches() {
        return switch (algorithm) {
            case CHAIN, KNOMIAL -> fanout;
            case PIPELINE -> 1;
            default -> 2;
        };
    }

    /** That tree's segment size. A flat tree has nothing to pipeline. */
    long treeSegment() {
        return shape() == Tree.Shape.FLAT ? 0 : segment;
    }
}
