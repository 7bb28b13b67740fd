package io.verbena.runtime.topo.reorder;

import java.util.Arrays;
import java.util.Objects;

/** How much each pair of nodes talks, in both directions together. Immutable; its memory follows its edges. */
public final class Traffic {
    /** The edges of node v are those from {@code first[v]} to before {@code first[v + 1]}. */
    private final int[] first;

    private final int[] targets;
    private final long[] weights;

    private Traffic(int[] first, int[] targets, long[] weights) {
        this.first = first;
        this.targets = targets;
        this.weights = weights;
    }

    /** Collects edges in any order. Their direction is dropped, repeats add up, and loops count for nothing. */
    public static final class Builder {
        private final int nodes;
        private int[] ends = new int[32];
        private long[] amounts = new long[16];
        private int count;

        public Builder(int nodes) {
            this.nodes = nodes;
        }

        public void add(int from, int to, long weight) {
            if (Objects.checkIndex(from, nodes) == Objects.checkIndex(to, nodes) || weight <= 0) {
                return;
            }
            if (count == amounts.length) {
                amounts = Arrays.copyOf(amounts, 2 * count);
                ends = Arrays.copyOf(ends, 4 * count);
            }
            ends[2 * count] = from;
            ends[2 * count + 1] = to;
            amounts[count++] = weight;
        }

        public Traffic build() {
            int[] first = new int[nodes + 1];
            for (int end = 0; end < 2 * count; end++) {
                first[ends[end] + 1]++;
            }
            for (int node = 0; node < nodes; node++) {
                first[node + 1] += first[node];
            }
            int[] next = Arrays.copyOf(first, nodes);
            int[] targets = new int[2 * count];
            long[] weights = new long[2 * count];
            for (int end = 0; end < 2 * count; end++) {
                int edge = next[ends[end]]++;
                targets[edge] = ends[end ^ 1];
                weights[edge] = amounts[end / 2];
            }
            return mergeRepeats(first, targets, weights);
        }

        /** Works in place, and leaves the arrays' tails unused. */
        private Traffic mergeRepeats(int[] first, int[] targets, long[] weights) {
            int[] latestEdgeTo = new int[nodes];
            Arrays.fill(latestEdgeTo, -1);
            int kept = 0;
            for (int node = 0; node < nodes; node++) {
                int edge = first[node];
                first[node] = kept;
                for (; edge < first[node + 1]; edge++) {
                    int target = targets[edge];
                    if (latestEdgeTo[target] >= first[node]) {
                        weights[latestEdgeTo[target]] += weights[edge];
                    } else {
                        latestEdgeTo[target] = kept;
                        targets[kept] = target;
                        weights[kept++] = weights[edge];
                    }
                }
            }
            first[nodes] = kept;
            return new Traffic(first, targets, weights);
        }
    }

    int nodes() {
        return first.length - 1;
    }

    /** Each edge is listed at both of its ends. For {@link #nodes()}, this is the length of that list. */
    int firstEdge(int node) {
        return first[node];
    }

    int target(int edge) {
        return targets[edge];
    }

    long weight(int edge) {
        return weights[edge];
    }

    /** The weight of the edges whose ends are in different groups. */
    long between(int[] groupOf) {
        long twice = 0;
        for (int node = 0; node < nodes(); node++) {
            for (int edge = first[node]; edge < first[node + 1]; edge++) {
                twice += groupOf[node] == groupOf[targets[edge]] ? 0 : weights[edge];
            }
        }
        return twice / 2;
    }

    /** The traffic between groups of nodes. A node of group -1 is left out. */
    Traffic aggregate(int[] groupOf, int groups) {
        Builder builder = new Builder(groups);
        for (int node = 0; node < nodes(); node++) {
            for (int edge = first[node]; groupOf[node] >= 0 && edge < first[node + 1]; edge++) {
                if (groupOf[node] < groupOf[targets[edge]]) {
                    builder.add(groupOf[node], groupOf[targets[edge]], weights[edge]);
                }
            }
        }
        return builder.build();
    }
}
