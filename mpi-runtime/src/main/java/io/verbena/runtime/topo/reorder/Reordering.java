package io.verbena.runtime.topo.reorder;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Gives processes new ranks by the TreeMatch method of Jeannot, Mercier and Tessier: the process with new rank i plays
 * node i. The result depends on nothing but the arguments, and is the old order unless another is better.
 */
public final class Reordering {
    /** The traffic that leaves hosts, and the traffic that leaves sockets, of which the first is a part. */
    private record Cost(long betweenHosts, long betweenSockets) {
        /** Counts each byte by the levels of the tree that it climbs. */
        long hops() {
            return betweenHosts + betweenSockets;
        }

        boolean isBelow(Cost other) {
            return betweenHosts != other.betweenHosts ? betweenHosts < other.betweenHosts : hops() < other.hops();
        }
    }

    private Reordering() {}

    /** Returns the new rank of each old rank. The machine has as many processes as the graph has nodes. */
    public static int[] ofGraph(Traffic traffic, Machine machine) {
        List<int[]> seatings = new ArrayList<>();
        if (offersChoice(machine)) {
            if (machine.seatsPerHost() > 0 && machine.seatsPerSocket() > 0) {
                seatings.add(BottomUp.virtualSize(traffic, machine.seatsPerSocket(), machine.seatsPerHost()));
            }
            seatings.add(TopDown.virtualSize(traffic, machine));
        }
        return best(traffic, machine, seatings);
    }

    /** Like {@link #ofGraph}, for a Cartesian grid. Hosts with equally many processes take equal blocks of it. */
    public static int[] ofGrid(int[] dims, boolean[] periods, Machine machine) {
        GridPartition grid = new GridPartition(dims, periods);
        if (!offersChoice(machine) || machine.seatsPerHost() == 0) {
            return ofGraph(grid.traffic(), machine);
        }
        int[] blocks = grid.virtualSize(Math.max(1, machine.seatsPerSocket()), machine.seatsPerHost());
        return best(grid.traffic(), machine, List.of(blocks));
    }

    private static boolean offersChoice(Machine machine) {
        return machine.size() > 2 && machine.socketAt(machine.size() - 1) > 0;
    }

    private static int[] best(Traffic traffic, Machine machine, List<int[]> seatings) {
        int[] seats = new int[machine.size()];
        for (int seat = 0; seat < seats.length; seat++) {
            seats[machine.rankAt(seat)] = seat;
        }
        Cost original = cost(traffic, machine, seats);
        Cost lowest = original;
        for (int[] seating : seatings) {
            Cost cost = cost(traffic, machine, seating);
            if (cost.isBelow(lowest) && cost.hops() <= original.hops()) {
                seats = seating;
                lowest = cost;
            }
        }
        int[] newRanks = new int[seats.length];
        for (int node = 0; node < seats.length; node++) {
            newRanks[machine.rankAt(seats[node])] = node;
        }
        return newRanks;
    }

    private static Cost cost(Traffic traffic, Machine machine, int[] seats) {
        return new Cost(
                traffic.between(Arrays.stream(seats).map(machine::hostAt).toArray()),
                traffic.between(Arrays.stream(seats).map(machine::socketAt).toArray()));
    }
}
