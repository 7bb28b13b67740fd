package io.verbena.runtime.topo.reorder;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * TreeMatch on a balanced tree. From the leaves up, it forms groups of the level's arity that keep as much traffic
 * inside as they can, and each group is a node of the next level. An arity is divided into its prime factors, a level
 * each, since small groups are found more surely than large ones.
 */
final class BottomUp {
    private BottomUp() {}

    /** Returns each node's seat. */
    static int[] virtualSize(Traffic traffic, int seatsPerSocket, int seatsPerHost) {
        int[] seats = new int[traffic.nodes()];
        int[] groupOf = IntStream.range(0, seats.length).toArray();
        Traffic level = traffic;
        int width = 1;
        for (int subtree : new int[] {seatsPerSocket, seatsPerHost}) {
            while (width < subtree) {
                int arity = smallestFactor(subtree / width);
                int[] place = group(level, arity);
                for (int node = 0; node < seats.length; node++) {
                    seats[node] += place[groupOf[node]] % arity * width;
                    groupOf[node] = place[groupOf[node]] / arity;
                }
                level = traffic.aggregate(groupOf, level.nodes() / arity);
                width *= arity;
            }
        }
        for (int node = 0; node < seats.length; node++) {
            seats[node] += groupOf[node] * width;
        }
        return seats;
    }

    static int smallestFactor(int number) {
        for (int factor = 2; factor <= number / factor; factor++) {
            if (number % factor == 0) {
                return factor;
            }
        }
        return number;
    }

    /** Lines the nodes up, group after group. A group starts at a heavy edge and takes whoever talks most to it. */
    private static int[] group(Traffic traffic, int arity) {
        int[] place = new int[traffic.nodes()];
        Arrays.fill(place, -1);
        NodeHeap seeds = new NodeHeap(place.length);
        for (int node = place.length - 1; node >= 0; node--) {
            long heaviest = 0;
            for (int edge = traffic.firstEdge(node); edge < traffic.firstEdge(node + 1); edge++) {
                heaviest = Math.max(heaviest, traffic.weight(edge));
            }
            seeds.add(node, heaviest);
        }
        NodeHeap neighbours = new NodeHeap(place.length);
        for (int next = 0; next < place.length; next++) {
            if (next % arity == 0) {
                neighbours.clear();
            }
            int node;
            do {
                node = neighbours.isEmpty() ? seeds.pop() : neighbours.pop();
            } while (place[node] >= 0);
            place[node] = next;
            for (int edge = traffic.firstEdge(node); edge < traffic.firstEdge(node + 1); edge++) {
                if (place[traffic.target(edge)] < 0) {
                    neighbours.add(traffic.target(edge), traffic.weight(edge));
                }
            }
        }
        return place;
    }
}
