package io.verbena.runtime.topo.reorder;

import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * Splits nodes into two sides of given sizes, with little traffic between them. It merges pairs along heavy edges until
 * few nodes are left, splits those, and improves the split at each step of undoing the merges.
 */
final class Bisection {
    private static final int FEW_NODES = 24;
    private static final int SEEDS = 3;

    private final int leftSize;
    private final SplittableRandom random;

    private Bisection(int leftSize, SplittableRandom random) {
        this.leftSize = leftSize;
        this.random = random;
    }

    /** Returns each node's side: exactly {@code leftSize} have side 0, and the rest side 1. */
    static int[] best(Traffic traffic, int leftSize, int attempts, SplittableRandom random) {
        Bisection bisection = new Bisection(leftSize, random);
        int[] sizes = new int[traffic.nodes()];
        Arrays.fill(sizes, 1);
        int[] best = bisection.split(traffic, sizes);
        for (int attempt = 1; attempt < attempts; attempt++) {
            best = lighter(traffic, best, bisection.split(traffic, sizes));
        }
        return best;
    }

    /** {@code sizes} says how many of the original nodes each one stands for. */
    private int[] split(Traffic traffic, int[] sizes) {
        int[] pairOf = new int[sizes.length];
        int pairs = sizes.length <= FEW_NODES ? sizes.length : pair(traffic, sizes, pairOf);
        Refinement refinement = new Refinement(traffic, sizes, leftSize);
        if (pairs > sizes.length * 0.9) {
            int[] best = refinement.growFrom(random.nextInt(sizes.length));
            for (int seed = 1; seed < SEEDS; seed++) {
                best = lighter(traffic, best, refinement.growFrom(random.nextInt(sizes.length)));
            }
            return best;
        }
        int[] pairSizes = new int[pairs];
        for (int node = 0; node < sizes.length; node++) {
            pairSizes[pairOf[node]] += sizes[node];
        }
        int[] pairSides = split(traffic.aggregate(pairOf, pairs), pairSizes);
        int[] sides = new int[sizes.length];
        for (int node = 0; node < sizes.length; node++) {
            sides[node] = pairSides[pairOf[node]];
        }
        return refinement.improve(sides);
    }

    /** Pairs each node, in random order, with the free neighbour that it talks to most for its size. */
    private int pair(Traffic traffic, int[] sizes, int[] pairOf) {
        int[] order = new int[sizes.length];
        for (int i = 0; i < order.length; i++) {
            int other = random.nextInt(i + 1);
            order[i] = order[other];
            order[other] = i;
        }
        Arrays.fill(pairOf, -1);
        int pairs = 0;
        for (int node : order) {
            if (pairOf[node] >= 0) {
                continue;
            }
            int partner = node;
            double best = 0;
            for (int edge = traffic.firstEdge(node); edge < traffic.firstEdge(node + 1); edge++) {
                int target = traffic.target(edge);
                double pull = (double) traffic.weight(edge) / sizes[target];
                if (pairOf[target] < 0 && pull > best) {
                    partner = target;
                    best = pull;
                }
            }
            pairOf[node] = pairs;
            pairOf[partner] = pairs++;
        }
        return pairs;
    }

    private static int[] lighter(Traffic traffic, int[] sides, int[] otherSides) {
        return traffic.between(otherSides) < traffic.between(sides) ? otherSides : sides;
    }
}
