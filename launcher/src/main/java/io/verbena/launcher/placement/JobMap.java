package io.verbena.launcher.placement;

import io.verbena.platform.topology.Topology;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Where each rank of a job runs, and the texts that show it. */
public final class JobMap {
    /** Which texts the user has asked for. */
    record Displays(boolean allocation, boolean map, boolean bindings) {}

    private final List<MappedNode> offered;
    private final Displays shown;
    private final List<MappedNode> used = new ArrayList<>();
    private final List<PlacedRank> ranks = new ArrayList<>();
    private final List<List<PlacedRank>> ranksByHost = new ArrayList<>();

    JobMap(List<MappedNode> offered, List<MappedProc> procs, Displays shown) {
        this.offered = offered;
        this.shown = shown;
        Map<MappedNode, Integer> indexes = new HashMap<>();
        for (MappedProc proc : procs) {
            Integer index = indexes.get(proc.node());
            if (index == null) {
                index = used.size();
                indexes.put(proc.node(), index);
                used.add(proc.node());
                ranksByHost.add(new ArrayList<>());
            }
            List<PlacedRank> neighbours = ranksByHost.get(index);
            HostEntry host = proc.node().host();
            neighbours.add(new PlacedRank(ranks.size(), proc.app(), host, index, neighbours.size(), proc.binding()));
            ranks.add(neighbours.getLast());
        }
    }

    /** Every rank, in order. The ranks of one app are consecutive. */
    public List<PlacedRank> ranks() {
        return List.copyOf(ranks);
    }

    /** The hosts that have ranks, in the order of their lowest. */
    public List<HostEntry> hosts() {
        List<HostEntry> hosts = new ArrayList<>();
        for (MappedNode node : used) {
            hosts.add(node.host());
        }
        return hosts;
    }

    /** The ranks of one of {@link #hosts()}, in order. */
    public List<PlacedRank> ranksOn(int hostIndex) {
        return List.copyOf(ranksByHost.get(hostIndex));
    }

    /** The slots of all hosts, used or not: {@code MPI_UNIVERSE_SIZE}. */
    public int universeSize() {
        long slots = 0;
        for (MappedNode node : offered) {
            slots += node.slots();
        }
        return (int) Math.min(slots, Integer.MAX_VALUE);
    }

    /** What --display-allocation and --display-map show on standard output. Empty if neither was given. */
    public String display(int jobNumber) {
        return (shown.allocation() ? allocationText() : "") + (shown.map() ? mapText(jobNumber) : "");
    }

    /** What --report-bindings shows on standard error, a line for each rank. Empty if it was not given. */
    public String bindingReport(long pid) {
        StringBuilder text = new StringBuilder();
        for (PlacedRank rank : shown.bindings() ? ranks : List.<PlacedRank>of()) {
            text.append("[" + rank.host().name() + ":" + pid + "] MCW rank " + rank.rank())
                    .append(
                            rank.cpus().isEmpty()
                                    ? " is not bound (or bound to all available processors)"
                                    : " bound to " + binding(rank, ": "))
                    .append('\n');
        }
        return text.toString();
    }

    private String allocationText() {
        StringBuilder text = new StringBuilder("\n======================   ALLOCATED NODES   ======================\n");
        for (MappedNode node : offered) {
            text.append("\t" + node.name() + ": slots=" + node.slots() + " max_slots=" + maxSlots(node)
                    + " slots_inuse=0 state=UP\n");
        }
        return text + "=".repeat(65) + "\n";
    }

    private String mapText(int jobNumber) {
        String job = "[" + jobNumber + ",1]";
        StringBuilder text = new StringBuilder(" Data for JOB " + job + " offset 0 Total slots allocated "
                + universeSize() + "\n\n ========================   JOB MAP   ========================\n");
        for (int index = 0; index < used.size(); index++) {
            MappedNode node = used.get(index);
            text.append("\n Data for node: " + node.name() + "\tNum slots: " + node.slots() + "\tMax slots: "
                    + maxSlots(node) + "\tNum procs: " + node.procs().size() + "\n");
            for (PlacedRank rank : ranksByHost.get(index)) {
                text.append(" \tProcess OMPI jobid: " + job + " App: " + rank.app() + " Process rank: " + rank.rank()
                        + " Bound: " + (rank.cpus().isEmpty() ? "N/A" : binding(rank, ":")) + "\n");
            }
        }
        return text + "\n " + "=".repeat(61) + "\n";
    }

    private String binding(PlacedRank rank, String separator) {
        Topology topology = used.get(rank.hostIndex()).topology();
        return topology.describe(rank.cpus()) + separator + topology.draw(rank.cpus());
    }

    private static int maxSlots(MappedNode node) {
        return node.host().maxSlots() == HostEntry.UNLIMITED ? 0 : node.host().maxSlots();
    }
}
