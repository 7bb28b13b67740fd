package io.verbena.launcher.placement;

import io.verbena.mca.VerbenaException;
import io.verbena.platform.topology.CpuSet;
import io.verbena.platform.topology.Level;
import io.verbena.platform.topology.Topology;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One host while ranks are being placed on it. Asks for its topology only if something needs it. */
final class MappedNode {
    private final HostEntry host;
    private final int taken;
    private final JobPolicy policy;
    private final Placement.Topologies topologies;
    private final List<MappedProc> procs = new ArrayList<>();
    private final Map<Level, ObjectLoads> mapped = new EnumMap<>(Level.class);
    private @Nullable Topology topology;
    private @Nullable Topology usable;

    /** @param taken how many ranks of other jobs it runs */
    MappedNode(HostEntry host, int taken, JobPolicy policy, Placement.Topologies topologies) {
        this.taken = taken;
        this.host = host;
        this.policy = policy;
        this.topologies = topologies;
    }

    HostEntry host() {
        return host;
    }

    String name() {
        return host.name();
    }

    List<MappedProc> procs() {
        return procs;
    }

    /** Its ranks so far, of all jobs. */
    int load() {
        return taken + procs.size();
    }

    MappedProc addProc(int app) {
        procs.add(new MappedProc(this, app));
        return procs.getLast();
    }

    /** A list's slot count for this host, with {@link HostEntry#DETECT} worked out and {@code max_slots} applied. */
    int slots(int listed) {
        int slots = listed != HostEntry.DETECT
                ? listed
                : Math.max(1, usable().objects(policy.cpuUnit()).size() / policy.cpusPerRank());
        return Math.min(slots, host.maxSlots());
    }

    int slots() {
        return slots(host.slots());
    }

    Topology topology() {
        if (topology == null) {
            topology = topologies.of(host);
        }
        return topology;
    }

    /** The topology within the job's CPU list. */
    Topology usable() {
        if (usable == null) {
            CpuSet listed = CpuSet.EMPTY;
            for (CpuSet cpu : listedCpus()) {
                listed = listed.union(cpu);
            }
            usable = listed.isEmpty() ? topology() : topology().restrictedTo(listed);
        }
        return usable;
    }

    List<CpuSet> listedCpus() {
        List<CpuSet> all = topology().objects(policy.cpuUnit());
        List<CpuSet> listed = new ArrayList<>();
        for (int cpu : policy.cpuList()) {
            if (cpu >= all.size()) {
                throw new VerbenaException(
                        "The CPU list names " + policy.cpuUnit().keyword() + " " + cpu + ", but host " + name()
                                + " has only " + all.size() + " that the job may use.",
                        "Use logical numbers from 0 to " + (all.size() - 1) + " in --cpu-set.");
            }
            listed.add(all.get(cpu));
        }
        return listed;
    }

    /** The usable objects of a kind. A host that reports none, as some do for caches, counts as one. */
    List<CpuSet> objects(Level level) {
        return usable().objects(existing(level));
    }

    /** Maps a process to the object of this kind that has the fewest so far. */
    void mapToNext(MappedProc proc, Level level) {
        ObjectLoads loads = mapped.get(level);
        if (loads == null) {
            loads = new ObjectLoads(usable(), existing(level), policy.cpuUnit());
            mapped.put(level, loads);
        }
        int width = policy.cpusPerRank();
        proc.mapTo(loads.add(loads.leastLoaded(loads.objectsIn(usable().cpus()), width), width));
    }

    private Level existing(Level level) {
        return usable().objects(level).isEmpty() ? Level.BOARD : level;
    }
}
