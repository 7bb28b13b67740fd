package io.verbena.fabric.route;

import io.verbena.fabric.check.CreditLoops;
import io.verbena.fabric.check.Loads;
import io.verbena.fabric.check.Routes;
import io.verbena.fabric.model.Fabric;
import io.verbena.fabric.model.Port;
import io.verbena.fabric.model.Tables;
import java.util.Arrays;

/**
 * Moves entries off the busiest links. A switch on its own counts only its table's entries; this counts the all-to-all
 * flows that they draw, along the whole path. An entry moves only to another shortest path, and never so that its
 * destination's LIDs use fewer systems or nodes: where they would, two of those LIDs trade ports. No move raises the
 * load of the busiest link in the all-to-all or the shift patterns.
 */
final class Balancer {
    private static final int MOST_SWEEPS = 8;

    /** No further sweep starts once this many entries have been weighed, so large fabrics get just one. */
    private static final int EFFORT = 100_000;

    private final Tables tables;
    private final Fabric fabric;
    private final Loads loads;
    private final ShiftGuard shifts;
    private final Routes routes;
    private final Neighbours[] neighbours;

    /** For each LID of the destination in hand, the flows that leave each switch. */
    private final int[][] flows;

    private Strain onBaseLids;
    private Strain onAllLids;
    private int weighed;

    /** How hard the links are pressed under one pattern, measured against the loads at the start of a sweep. */
    private static final class Strain {
        final int[] flows;
        final int peak;
        final double scale;

        /** Links are worth relieving from a quarter of the way between the mean and the peak. */
        final double busy;

        Strain(int[] flows) {
            this.flows = flows;
            peak = Loads.peak(flows);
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
            return Loads.peak(flows) < peak;
        }
    }

    private Balancer(Tables tables) {
        this.tables = tables;
        fabric = tables.fabric();
        loads = Loads.ofAllToAll(tables);
        shifts = new ShiftGuard(tables);
        routes = new Routes(tables);
        neighbours = fabric.switches().stream().map(Neighbours::new).toArray(Neighbours[]::new);
        flows = new int[fabric.hosts().stream().mapToInt(Port::lidCount).max().orElse(0)][neighbours.length];
        onBaseLids = new Strain(loads.onBaseLids());
        onAllLids = new Strain(loads.onAllLids());
    }

    /** Returns tables whose busiest link carries less, or else the same ones. */
    static Tables improve(Tables tables) {
        if (!ShiftGuard.fits(tables.fabric())) {
            return tables;
        }
        Balancer balancer = new Balancer(tables.copy());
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
        for (Port host : fabric.hosts()) {
            for (int offset = 0; offset < host.lidCount(); offset++) {
                routes.follow(host, host.baseLid() + offset);
                Arrays.setAll(flows[offset], routes::flows);
            }
            for (int at = 0; at < neighbours.length; at++) {
                for (int offset = 0; offset < host.lidCount(); offset++) {
                    if (flows[offset][at] > 0 && crossesBusyLink(at, host.baseLid() + offset, offset == 0)) {
                        relieve(at, host, offset);
                    }
                }
            }
        }
        boolean eased = onBaseLids.hasEased() || onAllLids.hasEased();
        onBaseLids = new Strain(loads.onBaseLids());
        onAllLids = new Strain(loads.onAllLids());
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

    /** Moves an entry to the port whose path is least strained, if that lowers the strain of the whole. */
    private void relieve(int at, Port host, int offset) {
        weighed++;
        int lid = host.baseLid() + offset;
        int old = tables.port(at, lid);
        neighbours[at].count(tables, at, host);
        int best = old;
        double least = strainOfPath(fabric.link(at, old), lid, offset == 0);
        for (int port : fabric.portsToward(at, host.exit().node().index())) {
            // A trade gains little unless it concerns the base LID.
            if (neighbours[at].staysAsSpread(old, port) || (offset == 0 && offsetOnPort(at, host, port) > 0)) {
                double strain = strainOfPath(fabric.link(at, port), lid, offset == 0);
                best = strain < least ? port : best;
                least = Math.min(strain, least);
            }
        }
        int partner = neighbours[at].staysAsSpread(old, best) ? -1 : offsetOnPort(at, host, best);
        if (best != old
                && !(trade(at, host, offset, best, partner) < -1e-8
                        && shifts.book(at, host, offset, partner, old, best))) {
            trade(at, host, offset, old, partner);
        }
    }

    private double strainOfPath(int firstLink, int lid, boolean base) {
        double strain = 0;
        for (int link = firstLink; link != Fabric.NO_LINK; link = tables.link(fabric.linkEnd(link), lid)) {
            strain += onAllLids.of(link) + (base ? onBaseLids.of(link) : 0);
        }
        return strain;
    }

    private int offsetOnPort(int at, Port host, int port) {
        int offset = host.lidCount() - 1;
        while (offset >= 0 && tables.port(at, host.baseLid() + offset) != port) {
            offset--;
        }
        return offset;
    }

    /** Gives a LID a port, and its old port to a partner LID if there is one. Returns the change in strain. */
    private double trade(int at, Port host, int offset, int port, int partner) {
        int old = tables.port(at, host.baseLid() + offset);
        return move(at, host, offset, port) + (partner < 0 ? 0 : move(at, host, partner, old));
    }

    private double move(int at, Port host, int offset, int port) {
        double relief = pour(at, host, offset, -flows[offset][at]);
        tables.set(at, host.baseLid() + offset, port);
        return relief + pour(at, host, offset, flows[offset][at]);
    }

    /** Adds flows along the path from a switch, and returns the change in strain. */
    private double pour(int from, Port host, int offset, int amount) {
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
