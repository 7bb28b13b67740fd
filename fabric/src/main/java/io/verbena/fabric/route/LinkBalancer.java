package io.verbena.fabric.route;

import io.verbena.fabric.check.CreditLoops;
import io.verbena.fabric.check.LinkLoads;
import io.verbena.fabric.check.RouteTracer;
import io.verbena.fabric.model.Fabric;
import io.verbena.fabric.model.IbPort;
import io.verbena.fabric.model.LftSet;
import java.util.Arrays;

/**
 * Moves entries off the busiest links. A switch on its own counts only its table's entries; this counts the all-to-all
 * flows that they draw, along the whole path. An entry moves only to another shortest path, and never so that its
 * destination's LIDs use fewer systems or nodes: where they would, two of those LIDs trade ports. No move raises the
 * load of the busiest link in the all-to-all or the shift patterns.
 */
final class LinkBalancer {
    private static final int MOST_SWEEPS = 8;

    /** No further sweep starts once this many entries have been weighed, so large fabrics get just one. */
    private static final int EFFORT = 100_000;

    private final LftSet tables;
    private final Fabric fabric;
    private final LinkLoads loads;
    private final ShiftLoads shifts;
    private final RouteTracer routes;
    private final RemoteNodeCounts[] neighbours;

    /** For each LID of the destination in hand, the flows that leave each switch. */
    private final int[][] flows;

    private Cost onBaseLids;
    private Cost onAllLids;
    private int weighed;

    /** How hard the links are pressed under one pattern, measured against the loads at the start of a sweep. */
    private static final class Cost {
        final int[] flows;
        final int peak;
        final double scale;

        /** Links are worth relieving from a quarter of the way between the mean and the peak. */
        final double busy;

        Cost(int[] flows) {
            this.flows = flows;
            peak = LinkLoads.peak(flows);
            scale = 1.0 / Math.max(1, peak);
            busy = 0.75 * Arrays.stream(flows).average().orElse(0) + 0.25 * peak;
        }

        /** Steep, so that the busiest links count most; no gain elsewhere can pay for a new peak. */
        double of(int link) {
            double share = flows[link] * scale;
            double fourth = share * share * share * share;
            return fourth * fourth + (flows[link] > peak ? 1e4 : 0);
        }

        boolean hasEased() {
            return LinkLoads.peak(flows) < peak;
        }
    }

    private LinkBalancer(LftSet tables) {
        this.tables = tables;
        fabric = tables.fabric();
        loads = LinkLoads.ofAllToAll(tables);
        shifts = new ShiftLoads(tables);
        routes = new RouteTracer(tables);
        neighbours = fabric.switches().stream().map(RemoteNodeCounts::new).toArray(RemoteNodeCounts[]::new);
        flows = new int[fabric.hosts().stream().mapToInt(IbPort::lidCount).max().orElse(0)][neighbours.length];
        onBaseLids = new Cost(loads.onBaseLids());
        onAllLids = new Cost(loads.onAllLids());
    }

    /** Returns tables whose busiest link carries less, or else the same ones. */
    static LftSet improve(LftSet tables) {
        if (!ShiftLoads.fits(tables.fabric())) {
            return tables;
        }
        LinkBalancer balancer = new LinkBalancer(tables.copy());
        int sweeps = 0;
        while (sweeps < MOST_SWEEPS && balancer.weighed < EFFORT && balancer.sweep()) {
            sweeps++;
        }
        boolean better = sweeps > 0
                && (CreditLoops.find(balancer.tables).isEmpty()
                        || !CreditLoops.find(tables).isEmpty());
        return better ? balancer.tables : tables;
    }

    /** Weighs every entry that crosses a busy link, and tells whether a peak fell. */
    private boolean sweep() {
        for (IbPort host : fabric.hosts()) {
            for (int offset = 0; offset < host.lidCount(); offset++) {
                routes.follow(host, host.baseLid() + offset);
                Arrays.setAll(flows[offset], routes::flows);
            }
            for (int at = 0; at < neighbours.length; at++) {
                for (int offset = 0; offset < host.lidCount(); offset++) {
                    if (flows[offset][at] > 0 && crossesBusyLink(at, host.baseLid() + offset, offset == 0)) {
                        rebalance(at, host, offset);
                    }
                }
            }
        }
        boolean eased = onBaseLids.hasEased() || onAllLids.hasEased();
        onBaseLids = new Cost(loads.onBaseLids());
        onAllLids = new Cost(loads.onAllLids());
        return eased;
    }

    private boolean crossesBusyLink(int from, int lid, boolean base) {
        for (int link = tables.link(from, lid); link != Fabric.NO_LINK; link = tables.link(fabric.linkEnd(link), lid)) {
            if (onAllLids.flows[link] > onAllLids.busy || (base && onBaseLids.flows[link] > onBaseLids.busy)) {
                return true;
            }
        }
        return false;
    }

    /** Moves an entry to the port whose path is least costly, if that lowers the cost of the whole. */
    private void rebalance(int at, IbPort host, int offset) {
        weighed++;
        int lid = host.baseLid() + offset;
        int old = tables.port(at, lid);
        neighbours[at].count(tables, at, host);
        int best = old;
        double least = pathCost(fabric.link(at, old), lid, offset == 0);
        for (int port : fabric.portsToward(at, host.exit().node().index())) {
            // A trade gains little unless it concerns the base LID.
            if (neighbours[at].staysAsSpread(old, port) || (offset == 0 && offsetOnPort(at, host, port) > 0)) {
                double cost = pathCost(fabric.link(at, port), lid, offset == 0);
                best = cost < least ? port : best;
                least = Math.min(cost, least);
            }
        }
        int partner = neighbours[at].staysAsSpread(old, best) ? -1 : offsetOnPort(at, host, best);
        if (best != old
                && !(swap(at, host, offset, best, partner) < -1e-8
                        && shifts.tryMove(at, host, offset, partner, old, best))) {
            swap(at, host, offset, old, partner);
        }
    }

    private double pathCost(int firstLink, int lid, boolean base) {
        double cost = 0;
        for (int link = firstLink; link != Fabric.NO_LINK; link = tables.link(fabric.linkEnd(link), lid)) {
            cost += onAllLids.of(link) + (base ? onBaseLids.of(link) : 0);
        }
        return cost;
    }

    private int offsetOnPort(int at, IbPort host, int port) {
        int offset = host.lidCount() - 1;
        while (offset >= 0 && tables.port(at, host.baseLid() + offset) != port) {
            offset--;
        }
        return offset;
    }

    /** Gives a LID a port, and its old port to a partner LID if there is one. Returns the change in cost. */
    private double swap(int at, IbPort host, int offset, int port, int partner) {
        int old = tables.port(at, host.baseLid() + offset);
        return move(at, host, offset, port) + (partner < 0 ? 0 : move(at, host, partner, old));
    }

    private double move(int at, IbPort host, int offset, int port) {
        double relief = addFlows(at, host, offset, -flows[offset][at]);
        tables.set(at, host.baseLid() + offset, port);
        return relief + addFlows(at, host, offset, flows[offset][at]);
    }

    /** Adds flows along the path from a switch, and returns the change in cost. */
    private double addFlows(int from, IbPort host, int offset, int amount) {
        int lid = host.baseLid() + offset;
        double change = 0;
        for (int link = tables.link(from, lid); link != Fabric.NO_LINK; ) {
            change -= onBaseLids.of(link) + onAllLids.of(link);
            loads.add(link, offset, amount);
            change += onBaseLids.of(link) + onAllLids.of(link);
            int next = fabric.linkEnd(link);
            link = tables.link(next, lid);
            flows[offset][next] += link == Fabric.NO_LINK ? 0 : amount;
        }
        return change;
    }
}
