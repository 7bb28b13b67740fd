package io.verbena.platform.topology;

import io.verbena.mca.Param;
import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.linux.ProcFs;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads processors, memory and this process's limits from sysfs and procfs. */
final class Sysfs {
    private static final String REAL_SYSFS = "/sys";

    static final Param<String> SYSFS_ROOT = Param.string("hwloc_base_sysfs_root")
            .defaultValue(REAL_SYSFS)
            .level(9)
            .help("For tests: a directory to read processors, NUMA nodes and cgroups from in place of /sys, so that"
                    + " one machine can pose as another.");

    private final Path sys;
    private final Path proc;
    private final boolean posing;

    Sysfs(Settings settings) {
        this(
                Path.of(settings.get(SYSFS_ROOT)),
                ProcFs.ROOT,
                !settings.get(SYSFS_ROOT).equals(REAL_SYSFS));
    }

    Sysfs(Path sys, Path proc, boolean posing) {
        this.sys = sys;
        this.proc = proc;
        this.posing = posing;
    }

    Topology usableTopology() {
        // A posed machine may have CPUs that the real one lacks.
        return posing ? hostTopology() : hostTopology().restrictedTo(boundCpus());
    }

    Topology hostTopology() {
        Topology whole = wholeTopology();
        return whole.restrictedTo(cgroupCpus(whole.cpus()));
    }

    Topology wholeTopology() {
        CpuSet online = cpuList(sys.resolve("devices/system/cpu/online"));
        if (online.isEmpty()) {
            if (posing) {
                throw new VerbenaException(
                        SYSFS_ROOT.name() + " is " + sys + ", which has no devices/system/cpu/online.",
                        "Name a directory that is laid out like /sys, or unset the parameter.");
            }
            online = boundCpus(); // some sandboxes mount no sysfs
        }
        Map<Level, List<CpuSet>> objects = new EnumMap<>(Level.class);
        List<CpuSet> sockets = partition(online, "topology/core_siblings_list", online);
        List<CpuSet> nodes = numaNodes(online);
        List<CpuSet> cores = new ArrayList<>();
        for (CpuSet socket : sockets) {
            for (CpuSet node : nodes) {
                cores.addAll(partition(socket.intersection(node), "topology/thread_siblings_list", CpuSet.EMPTY));
            }
        }
        objects.put(Level.HWTHREAD, Topology.threadsOf(cores));
        objects.put(Level.CORE, cores);
        addCaches(objects, cores, online);
        objects.put(Level.NUMA, inOrderOf(cores, nodes));
        objects.put(Level.SOCKET, sockets);
        objects.put(Level.BOARD, List.of(online));
        return new Topology(objects);
    }

    Affinity affinity() {
        CpuSet cpus = boundCpus();
        int socket = 0;
        CpuSet siblings = cpuList(cpuFile(cpus.first(), "topology/core_siblings_list"));
        if (!siblings.isEmpty()) {
            String id = read(cpuFile(cpus.first(), "topology/physical_package_id"));
            // The id is -1 where the firmware gives none.
            socket = id.isEmpty() || id.startsWith("-") ? siblings.first() : Integer.parseInt(id);
            socket = siblings.containsAll(cpus) ? socket : Affinity.SEVERAL;
        }
        int[] nodes = numaNodeIds();
        int numaNode = nodes.length == 0 ? 0 : Affinity.SEVERAL;
        for (int node : nodes) {
            numaNode = cpusOfNode(node).containsAll(cpus) ? node : numaNode;
        }
        return new Affinity(cpus, socket, numaNode);
    }

    long memoryLimit() {
        long limit = Long.parseLong(ProcFs.field(proc.resolve("meminfo"), "MemTotal:")) * 1024;
        for (String value : cgroupValues("memory", "memory.limit_in_bytes", "memory.max")) {
            limit = value.equals("max") ? limit : Math.min(limit, Long.parseLong(value));
        }
        return limit;
    }

    private CpuSet boundCpus() {
        CpuSet allowed = CpuSet.parse(ProcFs.field(proc.resolve("self/status"), "Cpus_allowed_list:"));
        // The mask of an unbound process can also name CPUs that are offline, or only possible.
        CpuSet online = cpuList(sys.resolve("devices/system/cpu/online"));
        return allowed.intersects(online) ? allowed.intersection(online) : allowed;
    }

    private CpuSet cgroupCpus(CpuSet otherwise) {
        List<String> values = cgroupValues("cpuset", "cpuset.effective_cpus", "cpuset.cpus.effective");
        return values.isEmpty() ? otherwise : CpuSet.parse(values.getFirst());
    }

    /**
     * A setting of this process's cgroup and of each above it, innermost first. Missing directories are passed over:
     * a container may have only the inner end of the path mounted.
     */
    private List<String> cgroupValues(String controller, String version1File, String version2File) {
        List<String> values = new ArrayList<>();
        for (String line : read(proc.resolve("self/cgroup")).split("\n", -1)) {
            String[] fields = line.split(":", 3);
            if (fields.length < 3) {
                continue;
            }
            boolean version2 = fields[1].isEmpty();
            if (version2 || List.of(fields[1].split(",", -1)).contains(controller)) {
                Path mount = sys.resolve("fs/cgroup").resolve(fields[1]);
                for (String group = fields[2] + "/"; !group.isEmpty(); ) {
                    group = group.substring(0, group.lastIndexOf('/'));
                    String value = read(Path.of(mount.toString(), group, version2 ? version2File : version1File));
                    if (!value.isEmpty()) {
                        values.add(value);
                    }
                }
            }
        }
        return values;
    }

    /** Splits CPUs into the groups that a per-CPU file lists. Without the file a CPU joins {@code fallback}. */
    private List<CpuSet> partition(CpuSet cpus, String file, CpuSet fallback) {
        List<CpuSet> groups = new ArrayList<>();
        for (CpuSet left = cpus; !left.isEmpty(); left = left.without(groups.getLast())) {
            CpuSet listed = cpuList(cpuFile(left.first(), file));
            groups.add((listed.isEmpty() ? fallback : listed)
                    .union(CpuSet.of(left.first()))
                    .intersection(left));
        }
        return groups;
    }

    private void addCaches(Map<Level, List<CpuSet>> objects, List<CpuSet> cores, CpuSet online) {
        for (int index = 0; ; index++) {
            String cache = "cache/index" + index;
            String number = read(cpuFile(online.first(), cache + "/level"));
            if (number.isEmpty()) {
                return;
            }
            Level level = switch (number) {
                case "1" -> Level.L1CACHE;
                case "2" -> Level.L2CACHE;
                case "3" -> Level.L3CACHE;
                default -> null;
            };
            if (level != null && !read(cpuFile(online.first(), cache + "/type")).equals("Instruction")) {
                objects.put(level, inOrderOf(cores, partition(online, cache + "/shared_cpu_list", CpuSet.EMPTY)));
            }
        }
    }

    /** The NUMA nodes that have CPUs. A kernel without NUMA has one. */
    private List<CpuSet> numaNodes(CpuSet online) {
        List<CpuSet> nodes = new ArrayList<>();
        CpuSet left = online;
        for (int id : numaNodeIds()) {
            CpuSet node = cpusOfNode(id).intersection(left);
            if (!node.isEmpty()) {
                nodes.add(node);
                left = left.without(node);
            }
        }
        if (!left.isEmpty()) {
            nodes.add(left);
        }
        return nodes;
    }

    private static List<CpuSet> inOrderOf(List<CpuSet> cores, List<CpuSet> objects) {
        Set<CpuSet> ordered = new LinkedHashSet<>();
        for (CpuSet core : cores) {
            for (CpuSet object : objects) {
                if (object.intersects(core)) {
                    ordered.add(object);
                }
            }
        }
        return List.copyOf(ordered);
    }

    private int[] numaNodeIds() {
        return cpuList(sys.resolve("devices/system/node/online")).toArray();
    }

    private CpuSet cpusOfNode(int node) {
        return cpuList(sys.resolve("devices/system/node/node" + node + "/cpulist"));
    }

    private Path cpuFile(int cpu, String file) {
        return sys.resolve("devices/system/cpu/cpu" + cpu + "/" + file);
    }

    private static CpuSet cpuList(Path file) {
        return CpuSet.parse(read(file));
    }

    /** The file's text, or none if this kernel lacks the file or hides it. */
    private static String read(Path file) {
        try {
            return new String(Files.readAllBytes(file), StandardCharsets.UTF_8).strip();
        } catch (IOException e) {
            return "";
        }
    }
}
