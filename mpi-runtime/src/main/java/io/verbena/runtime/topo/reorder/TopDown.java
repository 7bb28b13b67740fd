package io.verbena.runtime.topo.reorder;

import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * TreeMatch on any tree. From the root down, it shares a subtree's nodes among its children, so that each gets as many
 * as it has seats and little traffic runs between them.
 */
final class TopDown {
    /** Nodes and edge ends that one level of splitting may visit, over all its attempts. */
    private static final int EFFORT = 250_000;

    private static final int MOST_ATTEMPTS = 16;

    private final Machine machine;
    private final int[] seats;
    private final int attempts;

    /** Seeded, so that a job is placed alike in every run. */
    private final SplittableRandom random = new SplittableRandom(0);

    private TopDown(Traffic traffic, Machine machine) {
        this.machine = machine;
        seats = new int[traffic.nodes()];
        attempts = Math.clamp(EFFORT / (traffic.nodes() + traffic.firstEdge(traffic.nodes())), 1, MOST_ATTEMPTS);
    }

    /** Returns each node's seat. */
    static int[] virtualSize(Traffic traffic, Machine machine) {
        TopDown walk = new TopDown(traffic, machine);
        walk.place(traffic, IntStream.range(0, traffic.nodes()).toArray(), 0);
        return walk.seats;
    }

    /** Seats {@code nodes}, whose traffic among themselves is given, from {@code firstSeat} on. */
    private void place(Traffic traffic, int[] nodes, int firstSeat) {
        int[] bounds = machine.children(firstSeat, firstSeat + nodes.length);
        int children = bounds.length - 1;
        if (children == 1) {
            for (int i = 0; i < nodes.length; i++) {
                seats[nodes[i]] = firstSeat + i;
            }
            return;
        }
        // 27 hosts split into 9 and 18, not 13 and 14: on a grid, only the first can end in equal blocks.
        int factor = BottomUp.smallestFactor(children);
        int leftSeats = bounds[children / factor * (factor / 2)] - firstSeat;
        int[] sides = Bisection.best(traffic, leftSeats, attempts, random);
        for (int side = 0; side < 2; side++) {
            int[] members = new int[side == 0 ? leftSeats : nodes.length - leftSeats];
            int[] renumbered = new int[nodes.length];
            int count = 0;
            for (int i = 0; i < nodes.length; i++) {
                renumbered[i] = sides[i] == side ? count : -1;
                if (sides[i] == side) {
                    members[count++] = nodes[i];
                }
            }
            place(traffic.aggregate(renumbered, count), members, firstSeat + side * leftSeats);
        }
    }
}
