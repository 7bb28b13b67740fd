package io.verbena.fabric.route;

import io.verbena.fabric.model.IbNode;
import io.verbena.fabric.model.IbPort;
import io.verbena.fabric.model.LftSet;
import java.util.Arrays;
import java.util.List;

/** Fills the table of one switch. */
final class SwitchRouter {
    private final LftSet tables;
    private final int self;
    private final PortOffsetting offsetting;
    private final RemoteNodeCounts neighbours;

    /** For each switch, the ports on a shortest path to it. */
    private final int[][] candidates;

    /** For each port, the hosts' LIDs that it has taken. */
    private final int[] paths;

    SwitchRouter(LftSet tables, IbNode node, PortOffsetting offsetting) {
        this.tables = tables;
        this.offsetting = offsetting;
        self = node.index();
        neighbours = new RemoteNodeCounts(node);
        candidates = new int[tables.fabric().switches().size()][];
        Arrays.setAll(candidates, other -> tables.fabric().portsToward(self, other));
        paths = new int[node.portCount() + 1];
    }

    /** Takes over those of a destination's entries that are on a shortest path. */
    void keep(IbPort destination, LftSet existing) {
        int[] ports = candidates[destination.exit().node().index()];
        for (int lid = destination.baseLid(); lid < destination.endLid(); lid++) {
            if (Arrays.binarySearch(ports, existing.port(self, lid)) >= 0) {
                set(destination, lid, existing.port(self, lid));
            }
        }
    }

    /** Sets the entries that are still missing. */
    void route(List<IbPort> destinations) {
        if (offsetting == PortOffsetting.NONE || offsetting == PortOffsetting.LCM) {
            for (IbPort destination : destinations) {
                for (int offset = 0; offset < destination.lidCount(); offset++) {
                    route(destination, offset);
                }
            }
            return;
        }
        int rounds = destinations.stream().mapToInt(IbPort::lidCount).max().orElseThrow();
        for (int offset = 0; offset < rounds; offset++) {
            for (IbPort destination : destinations) {
                if (offset < destination.lidCount()) {
                    route(destination, offset);
                }
            }
        }
    }

    private void route(IbPort destination, int offset) {
        int lid = destination.baseLid() + offset;
        IbPort exit = destination.exit();
        if (exit.node().index() == self) {
            set(destination, lid, exit.number());
        } else if (tables.port(self, lid) == LftSet.NONE) {
            int[] ports = candidates[exit.node().index()];
            neighbours.count(tables, self, destination);
            set(
                    destination,
                    lid,
                    switch (destination.lmc() == 0 ? PortOffsetting.NONE : offsetting) {
                        case NONE -> best(ports, 0);
                        case LCM -> bestByLcm(ports, destination.lidCount());
                        case ROUNDS, BALANCED ->
                            best(ports, offset == 0 ? 0 : Arrays.binarySearch(ports, tables.port(self, lid - 1)) + 1);
                    });
        }
    }

    private void set(IbPort destination, int lid, int port) {
        tables.set(self, lid, port);
        paths[port] += destination.node().isHost() ? 1 : 0;
    }

    /** Returns the first of the best ports, going round from an index. */
    private int best(int[] ports, int start) {
        int best = 0;
        long lowest = Long.MAX_VALUE;
        for (int i = start; i < start + ports.length; i++) {
            int port = ports[i < ports.length ? i : i - ports.length];
            long cost = (long) neighbours.reuse(port) << 48 | (long) paths[port] << 16 | neighbours.lidsToNode(port);
            if (cost < lowest) {
                lowest = cost;
                best = port;
            }
        }
        return best;
    }

    private int bestByLcm(int[] ports, int lids) {
        // Each neighbour is represented by its least used port.
        int[] delegates = new int[ports.length];
        int[] places = new int[paths.length];
        int count = 0;
        for (int port : ports) {
            int node = neighbours.node(port);
            if (places[node] == 0) {
                delegates[count++] = port;
                places[node] = count;
            } else if (paths[port] < paths[delegates[places[node] - 1]]) {
                delegates[places[node] - 1] = port;
            }
        }
        int chosen = neighbours.node(best(Arrays.copyOf(delegates, count), lcmStart(ports, lids, count)));
        int[] parallel = new int[ports.length];
        count = 0;
        for (int port : ports) {
            if (neighbours.node(port) == chosen) {
                parallel[count++] = port;
            }
        }
        parallel = Arrays.copyOf(parallel, count);
        return best(parallel, lcmStart(parallel, lids, count));
    }

    private int lcmStart(int[] ports, int lids, int choices) {
        int soFar = 0;
        for (int port : ports) {
            soFar += paths[port];
        }
        // The number of LIDs is a power of two.
        int commonDivisor = Math.min(lids, Integer.lowestOneBit(choices));
        return soFar / (lids * choices / commonDivisor) % choices;
    }
}
