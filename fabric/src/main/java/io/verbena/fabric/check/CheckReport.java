package io.verbena.fabric.check;

import io.verbena.fabric.model.Fabric;
import io.verbena.fabric.model.IbNode;
import io.verbena.fabric.model.IbPort;
import io.verbena.fabric.model.LftSet;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.IntSummaryStatistics;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.SequencedSet;
import java.util.stream.IntStream;

/** The faults of a fabric's tables, and their link loads. */
public final class CheckReport {
    private static final int MOST_EXAMPLES = 5;

    /** The LIDs that have one kind of fault from some switch. */
    private static final class Fault {
        final String title;
        final BitSet lids = new BitSet();
        final List<String> examples = new ArrayList<>();

        Fault(String title) {
            this.title = title;
        }
    }

    private final LftSet tables;
    private final Fabric fabric;
    private final Fault unreachable = new Fault("Unreachable LIDs");
    private final Fault looping = new Fault("LIDs in forwarding loops");
    private final Fault longer = new Fault("LIDs with longer paths");
    private final List<IbPort> creditLoop;
    private final LinkLoads allToAll;

    /** Follows every LID from every switch. */
    public CheckReport(LftSet tables) {
        this.tables = tables;
        fabric = tables.fabric();
        RouteTracer routes = new RouteTracer(tables);
        for (IbPort destination : fabric.destinations()) {
            for (int lid = destination.baseLid(); lid < destination.endLid(); lid++) {
                routes.follow(destination, lid);
                inspect(routes, destination, lid);
            }
        }
        creditLoop = CreditLoops.find(tables);
        allToAll = LinkLoads.ofAllToAll(tables);
    }

    public boolean isSound() {
        return unreachable.lids.isEmpty() && looping.lids.isEmpty() && longer.lids.isEmpty() && creditLoop.isEmpty();
    }

    public LinkLoads allToAll() {
        return allToAll;
    }

    /** Prints the faults, with a few examples of each, then the loads. */
    public void print(PrintStream out) {
        out.printf(
                Locale.ROOT,
                "%d switches, %d hosts, %s%d LIDs, %d cables between switches%n%n",
                fabric.switches().size(),
                fabric.hosts().size(),
                fabric.aggregationNodes().isEmpty()
                        ? ""
                        : fabric.aggregationNodes().size() + " aggregation nodes, ",
                fabric.destinations().stream().mapToInt(IbPort::lidCount).sum(),
                fabric.links().size() / 2);
        for (Fault fault : List.of(unreachable, looping, longer)) {
            out.println(fault.title + ": " + fault.lids.cardinality());
            fault.examples.forEach(example -> out.println("  " + example));
            if (fault.lids.cardinality() > MOST_EXAMPLES) {
                out.println("  and " + (fault.lids.cardinality() - MOST_EXAMPLES) + " more");
            }
        }
        out.println(
                "Credit loops: " + (creditLoop.isEmpty() ? "0" : "at least 1, which can deadlock one virtual lane"));
        creditLoop.forEach(
                link -> out.println("  " + link + " -> " + link.peer().node()));
        if (fabric.links().isEmpty()) {
            return;
        }
        out.println("\nFlows on a link between switches   busiest      mean     least   busiest link");
        printLoads(out, "all-to-all", allToAll);
        if (unreachable.lids.isEmpty() && looping.lids.isEmpty()) {
            printLoads(out, "worst shift", LinkLoads.ofShifts(tables));
        } else {
            out.println("  Flows that never arrive are left out, and so are the shift patterns.");
        }
    }

    private void printLoads(PrintStream out, String pattern, LinkLoads loads) {
        printRow(out, pattern + ", base LIDs", loads.onBaseLids());
        printRow(out, pattern + ", all LIDs", loads.onAllLids());
    }

    private void printRow(PrintStream out, String title, int[] flows) {
        IntSummaryStatistics summary = Arrays.stream(flows).summaryStatistics();
        int busiest = IntStream.range(0, flows.length)
                .filter(link -> flows[link] == summary.getMax())
                .findFirst()
                .orElseThrow();
        out.printf(
                Locale.ROOT,
                "  %-30s%10d%10.1f%10d   %s%n",
                title,
                summary.getMax(),
                summary.getAverage(),
                summary.getMin(),
                fabric.links().get(busiest));
    }

    private void inspect(RouteTracer routes, IbPort destination, int lid) {
        int last = destination.exit().node().index();
        for (IbNode from : fabric.switches()) {
            int length = routes.length(from.index());
            int shortest = fabric.distance(from.index(), last);
            Fault fault = length == RouteTracer.LOST ? unreachable : length == RouteTracer.LOOP ? looping : longer;
            if (length == shortest || fault.lids.get(lid)) {
                continue;
            }
            fault.lids.set(lid);
            if (fault.examples.size() < MOST_EXAMPLES) {
                fault.examples.add(String.format(
                        Locale.ROOT,
                        "LID %d (0x%04x) of %s, from %s: %s",
                        lid,
                        lid,
                        destination,
                        from,
                        length < 0 ? fate(from, lid) : length + " links where " + shortest + " would do"));
            }
        }
    }

    /** Tells what becomes of packets that never arrive. */
    private String fate(IbNode from, int lid) {
        SequencedSet<IbNode> visited = new LinkedHashSet<>();
        IbNode at = from;
        for (; visited.add(at); at = fabric.switches().get(fabric.linkEnd(tables.link(at.index(), lid)))) {
            int port = tables.port(at.index(), lid);
            if (port == LftSet.NONE) {
                return at + " has no entry";
            } else if (port == 0) {
                return at + " takes it for its own";
            } else if (port > at.portCount() || !at.port(port).isCabled()) {
                return at + " sends it to port " + port + ", which has no cable";
            } else if (!at.port(port).leadsToSwitch()) {
                return at + " delivers it to " + at.port(port).peer();
            }
        }
        return visited.getLast() + " sends it back to " + at;
    }
}
