package io.verbena.launcher.placement;

import static io.verbena.launcher.placement.PlacementDeclarations.DEFAULT_HOSTFILE;
import static io.verbena.launcher.placement.PlacementDeclarations.DISPLAY_ALLOCATION;
import static io.verbena.launcher.placement.PlacementDeclarations.DISPLAY_MAP;
import static io.verbena.launcher.placement.PlacementDeclarations.ENTIRE_ALLOCATION;
import static io.verbena.launcher.placement.PlacementDeclarations.KEEP_DOMAINS;
import static io.verbena.launcher.placement.PlacementDeclarations.NO_LOCAL;
import static io.verbena.launcher.placement.PlacementDeclarations.RANKFILE;
import static io.verbena.launcher.placement.PlacementDeclarations.REPORT_BINDINGS;

import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.topology.Level;
import io.verbena.platform.topology.Topology;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Places a job, in two steps so that mpirun can ask the hosts about themselves in between.
 *
 * <pre>
 * Placement placement = Placement.of(parts, settings, System.getenv(), hostName);   // reads the files
 * // if placement.needsTopology(), get Topology.discover(settings).encode() from each remote one of hosts()
 * JobMap map = placement.map(host -> host.local() ? Topology.discover(settings) : received(host));
 * </pre>
 *
 * Both steps throw {@link VerbenaException} for a user's mistake.
 */
public final class Placement {
    /** Gives a host's topology. Called at most once for each host. */
    public interface Topologies {
        Topology of(Host host);
    }

    /** What one part asks for. */
    record Demand(int count, Mapping mapping, HostList hosts) {}

    private final HostNames names;
    private final @Nullable Allocation allocation;
    private final Policy policy;
    private final List<Demand> demands = new ArrayList<>();
    private final List<Host> hosts = new ArrayList<>();
    private final @Nullable Rankfile rankfile;
    private final List<Host> rankfileHosts = new ArrayList<>();
    private final boolean oversubscribe;
    private final JobMap.Shown shown;

    /** How many ranks of other jobs each host runs, by its name. */
    private final Map<String, Integer> taken;

    private Placement(List<Part> parts, Settings settings, Map<String, String> environment, String localHostName) {
        PlacementOptions flags = JobFlags.merge(parts);
        policy = Policy.of(flags, settings);
        names = new HostNames(localHostName, settings.get(KEEP_DOMAINS));
        allocation = Allocation.detect(environment, settings.get(ENTIRE_ALLOCATION), names);
        taken = Map.of();
        HostSelection selection = new HostSelection(names, allocation == null ? null : allocation.hosts());
        List<HostList> lists = selection.select(
                parts, JobFlags.choice(flags.defaultHostfile, "--default-hostfile", DEFAULT_HOSTFILE, settings));
        Choice rankfileName = JobFlags.choice(flags.rankfile, "--rankfile", RANKFILE, settings);
        rankfile = rankfileName.isGiven() ? Rankfile.read(Path.of(rankfileName.text())) : null;
        HostList job = selection.job();
        if (rankfile != null) {
            resolveHosts(rankfile, job);
        }
        boolean noHostList = job.isEmpty();
        if (noHostList) {
            job.put(names.localHost());
        }
        oversubscribe = policy.oversubscribe() != null ? policy.oversubscribe() : noHostList;
        boolean noLocal = flags.noLocal || settings.get(NO_LOCAL);
        for (Host host : job.hosts()) {
            if (!(noLocal && host.local())) {
                hosts.add(host);
            }
        }
        if (hosts.isEmpty()) {
            throw new VerbenaException("--nolocal leaves the job no host.", "Name other hosts, or leave it out.");
        }
        for (int i = 0; i < parts.size(); i++) {
            Part part = parts.get(i);
            demands.add(new Demand(part.count(), mappingOf(part.options()), rankfile != null ? job : lists.get(i)));
        }
        shown = new JobMap.Shown(
                flags.displayAllocation || settings.get(DISPLAY_ALLOCATION),
                flags.displayMap || settings.get(DISPLAY_MAP),
                flags.reportBindings || settings.get(REPORT_BINDINGS));
    }

    private Placement(Placement first, List<Part> parts, Map<String, Integer> running) {
        PlacementOptions flags = JobFlags.merge(parts);
        flags.hardwareThreads = first.policy.cpuUnit() == Level.HWTHREAD;
        flags.cpuSet = first.policy.cpuList().stream().map(String::valueOf).collect(Collectors.joining(","));
        policy = Policy.of(flags, Settings.of(Map.of()));
        names = first.names;
        allocation = first.allocation;
        rankfile = null;
        oversubscribe = policy.oversubscribe() != null ? policy.oversubscribe() : first.oversubscribe;
        shown = first.shown;
        taken = new HashMap<>();
        HostList known = new HostList("the job's hosts", names);
        for (Host host : first.hosts) {
            known.put(host);
            taken.put(host.name(), running.getOrDefault(host.name(), 0));
        }
        HostSelection selection = new HostSelection(names, allocation == null ? null : allocation.hosts());
        List<HostList> lists = selection.select(parts, new Choice("", ""));
        for (int i = 0; i < parts.size(); i++) {
            PlacementOptions own = parts.get(i).options();
            boolean namesHosts = own.hostfile != null || !own.hosts.isEmpty();
            demands.add(new Demand(parts.get(i).count(), mappingOf(own), namesHosts ? lists.get(i) : known));
        }
        // A host of the first job keeps its slots, its cap and its login, whatever the spawn says.
        hosts.addAll(first.hosts);
        selection.job().hosts().stream()
                .filter(host -> known.find(host) == null)
                .forEach(hosts::add);
    }

    /**
     * Checks the flags and parameters, and reads the allocation, hostfiles and rankfile.
     *
     * @param environment mpirun's, in which a scheduler states its allocation
     * @param localHostName the name of the host that mpirun runs on
     */
    public static Placement of(
            List<Part> parts, Settings settings, Map<String, String> environment, String localHostName) {
        return new Placement(parts, settings, environment, localHostName);
    }

    /**
     * Places a job that a rank of this one spawns, in the slots that are free. It may name further hosts. Of this job's
     * policies it keeps only oversubscription and the CPU list.
     *
     * @param running how many ranks each host runs now, by its name
     */
    public Placement forSpawn(List<Part> parts, Map<String, Integer> running) {
        return new Placement(this, parts, running);
    }

    /** Whose allocation the job runs in. Under Slurm, daemons start by srun. */
    public Scheduler scheduler() {
        return allocation == null ? Scheduler.NONE : allocation.scheduler();
    }

    /** The hosts that the job may use, each once. Some may get no rank. */
    public List<Host> hosts() {
        return List.copyOf(hosts);
    }

    /** If false, {@link #map} asks for no remote host's topology, and so can run before any daemon starts. */
    public boolean needsTopology() {
        boolean needed = policy.binding().kind() != Binding.Kind.NONE || policy.usesLocales() || rankfile != null;
        for (Host host : hosts) {
            needed |= host.slots() == Host.DETECT && !host.local();
        }
        for (Demand demand : demands) {
            Mapping.Kind kind = demand.mapping().kind();
            needed |= kind == Mapping.Kind.SPAN
                    || (kind == Mapping.Kind.PPR && demand.mapping().level() != Level.BOARD);
            for (Host host : demand.hosts().hosts()) {
                needed |= host.slots() == Host.DETECT && !host.local();
            }
        }
        return needed;
    }

    /** Maps, ranks and binds. The result depends on nothing but this object and the topologies. */
    public JobMap map(Topologies topologies) {
        Mapper mapper = new Mapper(hosts, taken, names, policy, oversubscribe, topologies);
        List<Seat> seats =
                rankfile == null ? mapper.byPolicy(demands) : mapper.byRankfile(demands, rankfile, rankfileHosts);
        return new JobMap(mapper.nodes(), seats, shown);
    }

    /** Without any other list, the rankfile itself names the hosts, with a slot for each line. */
    private void resolveHosts(Rankfile file, HostList job) {
        boolean listed = !job.isEmpty();
        for (Rankfile.Entry entry : file.entries()) {
            Host host = listed && HostList.isRelative(entry.host())
                    ? job.relative(entry.host(), entry.where())
                    : names.parse(entry.host(), 1, entry.where());
            if (!listed) {
                job.add(host);
            }
            rankfileHosts.add(job.require(host, entry.where()));
        }
    }

    private Mapping mappingOf(PlacementOptions flags) {
        Mapping mapping = policy.mapping();
        if (flags.perSocket != null) {
            return mapping.withCountPer(Level.SOCKET, Limits.number(flags.perSocket, 1, Limits.RANKS, "--npersocket"));
        }
        if (flags.perNode != null) {
            return mapping.withCountPer(Level.BOARD, Limits.number(flags.perNode, 1, Limits.RANKS, "-N"));
        }
        return flags.onePerNode ? mapping.withCountPer(Level.BOARD, 1) : mapping;
    }
}
