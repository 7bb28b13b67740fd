package io.verbena.launcher.placement;

import io.verbena.launcher.placement.Placement.AppPolicy;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.topology.Level;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** One run of placement: apps take hosts in turn, then processes get their objects, their ranks and their CPUs. */
final class Mapper {
    /** By each of their names. */
    private final Map<String, MappedNode> nodes = new HashMap<>();

    private final List<MappedNode> distinct = new ArrayList<>();
    private final HostNames names;
    private final JobPolicy policy;
    private final boolean oversubscribe;

    Mapper(
            List<HostEntry> hosts,
            Map<String, Integer> taken,
            HostNames names,
            JobPolicy policy,
            boolean oversubscribe,
            Placement.Topologies topologies,
            Function<HostEntry, ?> machines) {
        this.names = names;
        this.policy = policy;
        this.oversubscribe = oversubscribe;
        Map<Object, List<HostEntry>> byMachine = new LinkedHashMap<>();
        for (HostEntry host : hosts) {
            byMachine
                    .computeIfAbsent(machines.apply(host), _ -> new ArrayList<>())
                    .add(host);
        }
        for (List<HostEntry> aliases : byMachine.values()) {
            HostEntry merged = aliases.getFirst().withSlots(0);
            int load = 0;
            for (HostEntry alias : aliases) {
                merged = merged.cappedBy(alias).plusSlots(alias.slots());
                load += taken.getOrDefault(alias.name(), 0);
            }
            MappedNode node = new MappedNode(merged, load, policy, topologies);
            distinct.add(node);
            for (HostEntry alias : aliases) {
                nodes.put(names.key(alias), node);
            }
        }
    }

    List<MappedNode> nodes() {
        return List.copyOf(distinct);
    }

    /** The job's processes in rank order. */
    List<MappedProc> byPolicy(List<AppPolicy> policies) {
        List<AppMapper> apps = new ArrayList<>();
        List<List<MappedProc>> sequences = new ArrayList<>();
        Map<HostList, Integer> sequenced = new HashMap<>();
        for (AppPolicy wanted : policies) {
            AppMapper app = start(apps.size(), wanted);
            apps.add(app);
            sequences.add(new ArrayList<>());
            switch (wanted.mapping().kind()) {
                case PPR -> app.perObject(wanted.count(), wanted.mapping());
                case SEQUENTIAL -> {
                    // App contexts that share a list go on where the one before stopped.
                    sequenced.put(
                            wanted.hosts(),
                            inSequence(app, wanted, sequenced.getOrDefault(wanted.hosts(), 0), sequences.getLast()));
                }
                default -> app.spread(wanted.count(), wanted.mapping());
            }
        }
        int size = 0;
        for (MappedNode node : distinct) {
            size += node.procs().size();
        }
        List<MappedProc> ranked = new ArrayList<>();
        for (int i = 0; i < apps.size(); i++) {
            Map<MappedNode, List<MappedProc>> procs = apps.get(i).procs();
            procs.values().removeIf(List::isEmpty);
            mapToObjects(procs, policies.get(i).mapping().forJobOf(size, policy.cpuUnit()));
            ranked.addAll(sequences.get(i).isEmpty() ? policy.ranking().order(procs) : sequences.get(i));
        }
        for (MappedNode node : distinct) {
            if (!node.procs().isEmpty()) {
                policy.binding().apply(node, policy);
            }
        }
        return ranked;
    }

    /** The job's processes in rank order. {@code hosts} has the host of each entry of the file. */
    List<MappedProc> byRankfile(List<AppPolicy> policies, Rankfile rankfile, List<HostEntry> hosts) {
        List<MappedProc> ranked = new ArrayList<>();
        for (int index = 0; index < policies.size(); index++) {
            AppPolicy wanted = policies.get(index);
            AppMapper app = start(index, wanted);
            for (int left = wanted.count() > 0 ? wanted.count() : Math.max(1, hosts.size() - ranked.size());
                    left > 0;
                    left--) {
                if (ranked.size() == hosts.size()) {
                    throw Rankfile.missing(rankfile.file(), ranked.size());
                }
                Rankfile.Entry entry = rankfile.entries().get(ranked.size());
                MappedNode node = nodes.get(names.key(hosts.get(ranked.size())));
                if (node == null) {
                    throw new VerbenaException(
                            entry.where() + " places a rank on mpirun's own host.", "Leave out --nolocal.");
                }
                MappedProc proc = app.place(node);
                if (!entry.slot().isEmpty()) {
                    proc.bindTo(entry.cpus(node.usable(), policy.cpuUnit(), node.name()));
                } else if (!policy.cpuList().isEmpty()) {
                    proc.bindTo(node.usable().cpus());
                }
                ranked.add(proc);
            }
        }
        return ranked;
    }

    private AppMapper start(int index, AppPolicy wanted) {
        AppMapper app = new AppMapper(index, wanted.hosts().source(), oversubscribe);
        for (HostEntry host : wanted.hosts().hosts()) {
            MappedNode node = nodes.get(names.key(host));
            if (node != null) {
                app.offer(node, host.slots());
            }
        }
        if (app.procs().isEmpty()) {
            throw new VerbenaException(
                    "--nolocal leaves no host in " + wanted.hosts().source() + ".",
                    "Name other hosts, or leave it out.");
        }
        return app;
    }

    /** Places one process for each mention from {@code first} on, and returns the next unused mention. */
    private int inSequence(AppMapper app, AppPolicy wanted, int first, List<MappedProc> placed) {
        List<String> mentions = wanted.hosts().mentions();
        int next = first;
        while (next < mentions.size() && (wanted.count() == 0 || placed.size() < wanted.count())) {
            MappedNode node = nodes.get(mentions.get(next++));
            if (node != null) {
                placed.add(app.place(node));
            }
        }
        if (placed.size() < Math.max(1, wanted.count())) {
            throw new VerbenaException(
                    "--map-by seq takes one entry of " + wanted.hosts().source() + " for each rank, but only "
                            + placed.size() + " are left.",
                    "List a host once for each rank that it is to run.");
        }
        return next;
    }

    private void mapToObjects(Map<MappedNode, List<MappedProc>> procs, MappingPolicy mapping) {
        if (!policy.usesLocales() || mapping.kind() == MappingPolicy.Kind.PPR || mapping.level() == Level.BOARD) {
            return;
        }
        for (Map.Entry<MappedNode, List<MappedProc>> entry : procs.entrySet()) {
            for (MappedProc proc : entry.getValue()) {
                entry.getKey().mapToNext(proc, mapping.level());
            }
        }
    }
}
