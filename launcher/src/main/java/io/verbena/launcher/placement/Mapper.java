package io.verbena.launcher.placement;

import io.verbena.launcher.placement.Placement.Demand;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.topology.Level;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One run of placement: parts take hosts in turn, then processes get their objects, their ranks and their CPUs. */
final class Mapper {
    private final Map<String, Node> nodes = new LinkedHashMap<>();
    private final HostNames names;
    private final Policy policy;
    private final boolean oversubscribe;

    Mapper(
            List<Host> hosts,
            Map<String, Integer> taken,
            HostNames names,
            Policy policy,
            boolean oversubscribe,
            Placement.Topologies topologies) {
        this.names = names;
        this.policy = policy;
        this.oversubscribe = oversubscribe;
        for (Host host : hosts) {
            nodes.put(names.key(host), new Node(host, taken.getOrDefault(host.name(), 0), policy, topologies));
        }
    }

    List<Node> nodes() {
        return List.copyOf(nodes.values());
    }

    /** The job's processes in rank order. */
    List<Seat> byPolicy(List<Demand> demands) {
        List<PartMapper> parts = new ArrayList<>();
        List<List<Seat>> sequences = new ArrayList<>();
        int sequenced = 0;
        for (Demand demand : demands) {
            PartMapper part = start(parts.size(), demand);
            parts.add(part);
            sequences.add(new ArrayList<>());
            switch (demand.mapping().kind()) {
                case PPR -> part.perObject(demand.count(), demand.mapping());
                case SEQUENTIAL -> {
                    // Parts that share a list go on where the one before stopped.
                    boolean shared = parts.size() > 1
                            && demands.get(parts.size() - 2).hosts().equals(demand.hosts());
                    sequenced = inSequence(part, demand, shared ? sequenced : 0, sequences.getLast());
                }
                default -> part.spread(demand.count(), demand.mapping());
            }
        }
        int size = 0;
        for (Node node : nodes.values()) {
            size += node.seats().size();
        }
        List<Seat> ranked = new ArrayList<>();
        for (int i = 0; i < parts.size(); i++) {
            Map<Node, List<Seat>> seats = parts.get(i).seats();
            seats.values().removeIf(List::isEmpty);
            mapToObjects(seats, demands.get(i).mapping().forJobOf(size, policy.cpuUnit()));
            ranked.addAll(sequences.get(i).isEmpty() ? policy.ranking().order(seats) : sequences.get(i));
        }
        for (Node node : nodes.values()) {
            if (!node.seats().isEmpty()) {
                policy.binding().apply(node, policy);
            }
        }
        return ranked;
    }

    /** The job's processes in rank order. {@code hosts} has the host of each entry of the file. */
    List<Seat> byRankfile(List<Demand> demands, Rankfile rankfile, List<Host> hosts) {
        List<Seat> ranked = new ArrayList<>();
        for (int index = 0; index < demands.size(); index++) {
            Demand demand = demands.get(index);
            PartMapper part = start(index, demand);
            for (int left = demand.count() > 0 ? demand.count() : Math.max(1, hosts.size() - ranked.size());
                    left > 0;
                    left--) {
                if (ranked.size() == hosts.size()) {
                    throw Rankfile.missing(rankfile.file(), ranked.size());
                }
                Rankfile.Entry entry = rankfile.entries().get(ranked.size());
                Node node = nodes.get(names.key(hosts.get(ranked.size())));
                if (node == null) {
                    throw new VerbenaException(
                            entry.where() + " places a rank on mpirun's own host.", "Leave out --nolocal.");
                }
                Seat seat = part.place(node);
                if (!entry.slot().isEmpty()) {
                    seat.bindTo(entry.cpus(node.usable(), policy.cpuUnit(), node.name()));
                } else if (!policy.cpuList().isEmpty()) {
                    seat.bindTo(node.usable().cpus());
                }
                ranked.add(seat);
            }
        }
        return ranked;
    }

    private PartMapper start(int index, Demand demand) {
        PartMapper part = new PartMapper(index, demand.hosts().source(), oversubscribe);
        for (Host host : demand.hosts().hosts()) {
            Node node = nodes.get(names.key(host));
            if (node != null) {
                part.offer(node, host.slots());
            }
        }
        if (part.seats().isEmpty()) {
            throw new VerbenaException(
                    "--nolocal leaves no host in " + demand.hosts().source() + ".",
                    "Name other hosts, or leave it out.");
        }
        return part;
    }

    /** Places one process for each mention from {@code first} on, and returns the next unused mention. */
    private int inSequence(PartMapper part, Demand demand, int first, List<Seat> placed) {
        List<String> mentions = demand.hosts().mentions();
        int next = first;
        while (next < mentions.size() && (demand.count() == 0 || placed.size() < demand.count())) {
            Node node = nodes.get(mentions.get(next++));
            if (node != null) {
                placed.add(part.place(node));
            }
        }
        if (placed.size() < Math.max(1, demand.count())) {
            throw new VerbenaException(
                    "--map-by seq takes one entry of " + demand.hosts().source() + " for each rank, but only "
                            + placed.size() + " are left.",
                    "List a host once for each rank that it is to run.");
        }
        return next;
    }

    private void mapToObjects(Map<Node, List<Seat>> seats, Mapping mapping) {
        if (!policy.usesLocales() || mapping.kind() == Mapping.Kind.PPR || mapping.level() == Level.BOARD) {
            return;
        }
        for (Map.Entry<Node, List<Seat>> entry : seats.entrySet()) {
            for (Seat seat : entry.getValue()) {
                entry.getKey().mapToNext(seat, mapping.level());
            }
        }
    }
}
