package io.verbena.runtime.topo.reorder;

import java.util.Arrays;

/**
 * Improves a split by the method of Fiduccia and Mattheyses. A pass moves one node after another across, the most
 * gainful first and even at a loss, then takes back the moves after the best state that it saw.
 */
final class Refinement {
    private static final int MOST_PASSES = 12;

    private final Traffic traffic;
    private final int[] sizes;
    private final int leftSize;

    /** How far from its size a side may be. It is 0 for nodes that stand for one each. */
    private final int slack;

    /** For each side, the nodes that have not moved in this pass, by what their move would gain. */
    private final NodeHeap[] movable;

    private final int[] moves;

    Refinement(Traffic traffic, int[] sizes, int leftSize) {
        this.traffic = traffic;
        this.sizes = sizes;
        this.leftSize = leftSize;
        int largest = 1;
        for (int size : sizes) {
            largest = Math.max(largest, size);
        }
        slack = largest - 1;
        movable = new NodeHeap[] {new NodeHeap(sizes.length), new NodeHeap(sizes.length)};
        moves = new int[sizes.length];
    }

    /** Returns a split whose left side has grown from one node. */
    int[] growFrom(int seed) {
        int[] sides = new int[sizes.length];
        Arrays.fill(sides, 1);
        sides[seed] = 0;
        return improve(sides);
    }

    /** Changes the sides in place until they have their sizes and no pass gains, and returns them. */
    int[] improve(int[] sides) {
        int passes = 1;
        while (pass(sides) && passes < MOST_PASSES) {
            passes++;
        }
        return sides;
    }

    private boolean pass(int[] sides) {
        int excess = rate(sides) - leftSize;
        int patience = Math.clamp(sizes.length / 8, 16, 400);
        long gain = 0;
        long bestGain = Math.abs(excess) <= slack ? 0 : Long.MIN_VALUE;
        int made = 0;
        int kept = 0;
        while (bestGain == Long.MIN_VALUE || made - kept < patience) {
            int from = Math.abs(excess) > slack ? (excess > 0 ? 0 : 1) : moreGainfulSide();
            if (movable[from].isEmpty()) {
                break;
            }
            gain += movable[from].topKey();
            int node = movable[from].pop();
            move(node, sides);
            moves[made++] = node;
            excess += from == 0 ? -sizes[node] : sizes[node];
            if (Math.abs(excess) <= slack && gain > bestGain) {
                bestGain = gain;
                kept = made;
            }
        }
        while (made > kept) {
            sides[moves[--made]] ^= 1;
        }
        return kept > 0;
    }

    /** Makes every node movable, and returns the size of the left side. */
    private int rate(int[] sides) {
        movable[0].clear();
        movable[1].clear();
        int left = 0;
        for (int node = 0; node < sides.length; node++) {
            long gain = 0;
            for (int edge = traffic.firstEdge(node); edge < traffic.firstEdge(node + 1); edge++) {
                gain += sides[traffic.target(edge)] == sides[node] ? -traffic.weight(edge) : traffic.weight(edge);
            }
            movable[sides[node]].add(node, gain);
            left += sides[node] == 0 ? sizes[node] : 0;
        }
        return left;
    }

    private int moreGainfulSide() {
        return movable[0].isEmpty() || (!movable[1].isEmpty() && movable[1].topKey() > movable[0].topKey()) ? 1 : 0;
    }

    private void move(int node, int[] sides) {
        sides[node] ^= 1;
        for (int edge = traffic.firstEdge(node); edge < traffic.firstEdge(node + 1); edge++) {
            int neighbour = traffic.target(edge);
            NodeHeap heap = movable[sides[neighbour]];
            if (heap.contains(neighbour)) {
                heap.add(neighbour, (sides[neighbour] == sides[node] ? -2 : 2) * traffic.weight(edge));
            }
        }
    }
}
