package io.verbena.launcher.placement;

import static io.verbena.launcher.placement.PlacementDeclarations.DEFAULT_HOSTFILE;
import static io.verbena.launcher.placement.PlacementDeclarations.DISPLAY_ALLOCATION;
import static io.verbena.launcher.placement.PlacementDeclarations.DISPLAY_MAP;
import static io.verbena.launcher.placement.PlacementDeclarations.ENTIRE_ALLOCATION;
import static io.verbena.launcher.placement.PlacementDeclarations.NAMES_AS_WRITTEN;
import static io.verbena.launcher.placement.PlacementDeclarations.NO_LOCAL;
import static io.verbena.launcher.placement.PlacementDeclarations.RANKFILE;
import static io.verbena.launcher.placement.PlacementDeclarations.REPORT_BINDINGS;

import io.verbena.launcher.flag.FlagValues;
import io.verbena.launcher.flag.MpirunFlag;
import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.topology.Level;
import io.verbena.platform.topology.Topology;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Places a job, in two steps so that mpirun can ask the hosts about themselves in between.
 *
 * <pre>
 * Placement placement = Placement.of(apps, settings, System.getenv(), hostName);   // reads the files
 * // if placement.needsTopology(), get Topology.discover(settings).encode() from each remote one of hosts()
 * JobMap map = placement.map(host -> host.local() ? Topology.discover(settings) : received(host));
 * </pre>
 *
 * Both steps throw {@link VerbenaException} for a user's mistake.
 */
public final class Placement {
    /** Gives a host's topology. Called at most once for each host. */
    public interface Topologies {
        Topology of(HostEntry host);
    }

    /** What one app asks for. */
    record AppPolicy(int count, MappingPolicy mapping, HostList hosts) {}

    private final FlagValues flags;
    private final HostNames names;
    private final @Nullable HostAllocation allocation;
    private final JobPolicy policy;
    private final List<AppPolicy> policies = new ArrayList<>();
    private final List<HostEntry> hosts = new ArrayList<>();
    private final @Nullable Rankfile rankfile;
    private final List<HostEntry> rankfileHosts = new ArrayList<>();
    private final boolean oversubscribe;
    private final JobMap.Displays shown;

    /** How many ranks of other jobs each host runs, by its name. */
    private final Map<String, Integer> taken;

    Placement(
            List<AppPlacement> apps,
            Settings settings,
            Map<String, String> environment,
            String localHostName,
            Function<String, List<InetAddress>> resolver) {
        flags = flagsOf(apps);
        policy = JobPolicy.of(flags, settings);
        names = new HostNames(localHostName, settings.get(NAMES_AS_WRITTEN) ? null : resolver);
        allocation = HostAllocation.detect(environment, settings.get(ENTIRE_ALLOCATION), names);
        taken = Map.of();
        HostSelection selection = new HostSelection(names, allocation == null ? null : allocation.hosts());
        List<HostList> lists = selection.select(
                apps, Directive.of(flags, MpirunFlag.DEFAULT_HOSTFILE, DEFAULT_HOSTFILE, settings), policy.mapping());
        Directive rankfileName = Directive.of(flags, MpirunFlag.RANKFILE, RANKFILE, settings);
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
        boolean noLocal = flags.has(MpirunFlag.NOLOCAL) || settings.get(NO_LOCAL);
        for (HostEntry host : job.hosts()) {
            if (!(noLocal && host.local())) {
                hosts.add(host);
            }
        }
        if (hosts.isEmpty()) {
            throw new VerbenaException("--nolocal leaves the job no host.", "Name other hosts, or leave it out.");
        }
        for (int i = 0; i < apps.size(); i++) {
            AppPlacement app = apps.get(i);
            policies.add(new AppPolicy(app.count(), mappingOf(app.flags()), rankfile != null ? job : lists.get(i)));
        }
        shown = new JobMap.Displays(
                flags.has(MpirunFlag.DISPLAY_ALLOCATION) || settings.get(DISPLAY_ALLOCATION),
                flags.has(MpirunFlag.DISPLAY_MAP) || flags.has(MpirunFlag.DO_NOT_LAUNCH) || settings.get(DISPLAY_MAP),
                flags.has(MpirunFlag.REPORT_BINDINGS) || settings.get(REPORT_BINDINGS));
    }

    private Placement(Placement first, List<AppPlacement> apps, Map<String, Integer> running) {
        flags = flagsOf(apps);
        if (first.policy.cpuUnit() == Level.HWTHREAD) {
            flags.imply(MpirunFlag.USE_HWTHREAD_CPUS);
        }
        if (!first.policy.cpuList().isEmpty()) {
            flags.imply(
                    MpirunFlag.CPU_SET,
                    first.policy.cpuList().stream().map(String::valueOf).collect(Collectors.joining(",")));
        }
        policy = JobPolicy.of(flags, Settings.of(Map.of()));
        names = first.names;
        allocation = first.allocation;
        rankfile = null;
        oversubscribe = policy.oversubscribe() != null ? policy.oversubscribe() : first.oversubscribe;
        shown = first.shown;
        taken = new HashMap<>();
        HostList known = new HostList("the job's hosts", names);
        for (HostEntry host : first.hosts) {
            known.put(host);
            taken.put(host.name(), running.getOrDefault(host.name(), 0));
        }
        HostSelection selection = new HostSelection(names, allocation == null ? null : allocation.hosts());
        List<HostList> lists = selection.select(apps, new Directive("", ""), policy.mapping());
        for (int i = 0; i < apps.size(); i++) {
            FlagValues own = apps.get(i).flags();
            boolean namesHosts = own.has(MpirunFlag.HOSTFILE) || own.has(MpirunFlag.HOST);
            policies.add(new AppPolicy(apps.get(i).count(), mappingOf(own), namesHosts ? lists.get(i) : known));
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
            List<AppPlacement> apps, Settings settings, Map<String, String> environment, String localHostName) {
        return new Placement(apps, settings, environment, localHostName, HostNames::resolve);
    }

    /**
     * Places a job that a rank of this one spawns, in the slots that are free. It may name further hosts. Of this job's
     * policies it keeps only oversubscription and the CPU list.
     *
     * @param running how many ranks each host runs now, by its name
     */
    public Placement forSpawn(List<AppPlacement> apps, Map<String, Integer> running) {
        return new Placement(this, apps, running);
    }

    /** Whose allocation the job runs in. Under Slurm, daemons start by srun. */
    public Scheduler scheduler() {
        return allocation == null ? Scheduler.NONE : allocation.scheduler();
    }

    /** A line for each thing in the flags that has no effect. */
    public List<String> notices() {
        return flags.notices();
    }

    /** The hosts that the job may use, each once. Some may get no rank. */
    public List<HostEntry> hosts() {
        return List.copyOf(hosts);
    }

    /** If false, {@link #map} asks for no remote host's topology, and so can run before any daemon starts. */
    public boolean needsTopology() {
        boolean needed = policy.binding().kind() != BindingPolicy.Kind.NONE || policy.usesLocales() || rankfile != null;
        for (HostEntry host : hosts) {
            needed |= host.slots() == HostEntry.DETECT && !host.local();
        }
        for (AppPolicy wanted : policies) {
            MappingPolicy.Kind kind = wanted.mapping().kind();
            needed |= kind == MappingPolicy.Kind.SPAN
                    || (kind == MappingPolicy.Kind.PPR && wanted.mapping().level() != Level.BOARD);
            for (HostEntry host : wanted.hosts().hosts()) {
                needed |= host.slots() == HostEntry.DETECT && !host.local();
            }
        }
        return needed;
    }

    /** Maps, ranks and binds. The result depends on nothing but this object and the topologies. */
    public JobMap map(Topologies topologies) {
        return map(topologies, names::key);
    }

    /** The same, where the hosts for which {@code machines} gives equal values are one, with the slots of them all. */
    public JobMap map(Topologies topologies, Function<HostEntry, ?> machines) {
        Mapper mapper = new Mapper(hosts, taken, names, policy, oversubscribe, topologies, machines);
        List<MappedProc> procs =
                rankfile == null ? mapper.byPolicy(policies) : mapper.byRankfile(policies, rankfile, rankfileHosts);
        return new JobMap(mapper.nodes(), procs, shown);
    }

    /** Without any other list, the rankfile itself names the hosts, with a slot for each line. */
    private void resolveHosts(Rankfile file, HostList job) {
        boolean listed = !job.isEmpty();
        for (Rankfile.Entry entry : file.entries()) {
            HostEntry host = listed && HostList.isRelative(entry.host())
                    ? job.relative(entry.host(), entry.where())
                    : names.parse(entry.host(), 1, entry.where());
            if (!listed) {
                job.add(host);
            }
            rankfileHosts.add(job.require(host, entry.where()));
        }
    }

    private MappingPolicy mappingOf(FlagValues flags) {
        MappingPolicy mapping = policy.mapping();
        String perSocket = flags.value(MpirunFlag.NPERSOCKET);
        String perNode = flags.value(MpirunFlag.NPERNODE);
        if (perSocket != null) {
            return mapping.withCountPer(Level.SOCKET, JobLimits.number(perSocket, 1, JobLimits.RANKS, "--npersocket"));
        }
        if (perNode != null) {
            return mapping.withCountPer(Level.BOARD, JobLimits.number(perNode, 1, JobLimits.RANKS, "-N"));
        }
        return flags.has(MpirunFlag.PERNODE) ? mapping.withCountPer(Level.BOARD, 1) : mapping;
    }

    private static FlagValues flagsOf(List<AppPlacement> apps) {
        FlagValues flags = new FlagValues();
        for (AppPlacement app : apps) {
            flags.include(app.flags());
        }
        return flags;
    }
}
