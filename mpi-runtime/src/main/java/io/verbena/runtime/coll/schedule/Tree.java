package io.verbena.runtime.coll.schedule;

import java.util.Arrays;

/**
 * One rank's place in a tree. Ranks are numbered from the root on, round the ring, and every subtree is a range of
 * those <em>positions</em> that starts at its own root. So a tree rooted at rank 0 keeps rank order.
 */
public final class Tree {
    /** How a node shares the rest of its range among its children. */
    public enum Shape {
        /** The root has every other rank as a child. */
        FLAT,
        /** The root heads {@code fanout} chains. */
        CHAINS,
        /** Each node has {@code fanout} subtrees of one size. */
        BALANCED,
        /** Subtrees grow by powers of {@code fanout}; with 2, this is the binomial tree. */
        NOMIAL
    }

    private int root;
    private int size;
    private int position;
    private int parent;
    private int children;

    /** The position of each child, and then the end of this node's range. */
    private int[] bounds = new int[8];

    Tree() {}

    Tree locate(Shape shape, int fanout, int root, int rank, int size) {
        this.root = root;
        this.size = size;
        position = rank >= root ? rank - root : rank - root + size;
        int node = 0;
        int end = size;
        while (node != position) {
            int child = node + 1;
            while (endOf(shape, fanout, node, end, child) <= position) {
                child = endOf(shape, fanout, node, end, child);
            }
            end = endOf(shape, fanout, node, end, child);
            parent = node;
            node = child;
        }
        children = 0;
        bounds[0] = node + 1;
        while (bounds[children] < end) {
            if (++children == bounds.length) {
                bounds = Arrays.copyOf(bounds, 2 * children);
            }
            bounds[children] = endOf(shape, fanout, node, end, bounds[children - 1]);
        }
        return this;
    }

    private static int endOf(Shape shape, int fanout, int node, int end, int child) {
        long span = 1;
        if (shape == Shape.NOMIAL) {
            int radix = Math.max(2, fanout);
            while (span * radix <= child - node) {
                span *= radix;
            }
        } else if (shape != Shape.FLAT) {
            span = Math.ceilDiv(end - node - 1, shape == Shape.CHAINS && node != 0 ? 1 : fanout);
        }
        return (int) Math.min(end, child + span);
    }

    public boolean isRoot() {
        return position == 0;
    }

    public int position() {
        return position;
    }

    /** The rank at a position. */
    public int rankAt(int place) {
        return place + root < size ? place + root : place + root - size;
    }

    /** The parent's rank, unless this is the root. */
    public int parent() {
        return rankAt(parent);
    }

    public int children() {
        return children;
    }

    /** A child's rank. Children come in the order of their positions. */
    public int child(int index) {
        return rankAt(bounds[index]);
    }

    /** How many positions after this node's a child's is. */
    public int childDistance(int index) {
        return bounds[index] - position;
    }

    /** The number of ranks in a child's subtree. */
    public int childSpan(int index) {
        return bounds[index + 1] - bounds[index];
    }

    /** The number of ranks in this node's subtree. */
    public int span() {
        return bounds[children] - position;
    }
}
