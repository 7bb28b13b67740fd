package io.verbena.platform.topology;

import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The hardware objects of one host. Immutable.
 *
 * <p>A {@link CpuSet} holds the kernel's numbers, which are what {@code taskset} takes. An object's place in {@link
 * #objects} is its <em>logical</em> number, which is what users type: it counts only usable objects, socket by socket.
 */
public final class Topology {
    private final Map<Level, List<CpuSet>> objects;

    Topology(Map<Level, List<CpuSet>> objects) {
        this.objects = new EnumMap<>(objects);
    }

    /** The part of this host that this process and its children may use: its cgroup's CPUs, within its own binding. */
    public static Topology discover(Settings settings) {
        return new Sysfs(settings).usableTopology();
    }

    /** All of this host that the cgroup allows, however narrowly this process is bound. */
    public static Topology discoverHost(Settings settings) {
        return new Sysfs(settings).hostTopology();
    }

    /** All of this host, which is the same for processes in different cgroups. */
    public static Topology discoverWhole(Settings settings) {
        return new Sysfs(settings).wholeTopology();
    }

    /** The bytes of memory that this host has, or that this process's cgroup may use if that is less. */
    public static long memoryLimit(Settings settings) {
        return new Sysfs(settings).memoryLimit();
    }

    /** Where this host's sysfs is: {@code /sys}, unless a test poses as another machine. */
    public static Path sysfs(Settings settings) {
        return Path.of(settings.get(Sysfs.SYSFS_ROOT));
    }

    /** The objects of one kind in logical order. Only a cache level can have none. */
    public List<CpuSet> objects(Level level) {
        return objects.getOrDefault(level, List.of());
    }

    /** Every usable hardware thread. */
    public CpuSet cpus() {
        return objects(Level.BOARD).getFirst();
    }

    /** The objects of one kind that have a hardware thread among {@code cpus}, in logical order. */
    public List<CpuSet> objectsIn(Level level, CpuSet cpus) {
        List<CpuSet> found = new ArrayList<>();
        for (CpuSet object : objects(level)) {
            if (object.intersects(cpus)) {
                found.add(object);
            }
        }
        return found;
    }

    /** This topology with only the given hardware threads, of which it must have at least one. */
    public Topology restrictedTo(CpuSet cpus) {
        if (!cpus().intersects(cpus)) {
            throw new VerbenaException(
                    "This process may run on CPUs " + cpus + ", but the host has only " + cpus() + ".",
                    "Check the CPU set of the job's cgroup, and hwloc_base_sysfs_root if it is set.");
        }
        Map<Level, List<CpuSet>> kept = new EnumMap<>(Level.class);
        for (Level level : Level.values()) {
            List<CpuSet> parts = new ArrayList<>();
            for (CpuSet object : objectsIn(level, cpus)) {
                parts.add(object.intersection(cpus));
            }
            kept.put(level, List.copyOf(parts));
        }
        return new Topology(kept);
    }

    /** Names the cores that a binding covers: {@code socket 0[core 0[hwt 0-1]], socket 0[core 1[hwt 0]]}. */
    public String describe(CpuSet binding) {
        List<String> parts = new ArrayList<>();
        List<CpuSet> sockets = objects(Level.SOCKET);
        List<CpuSet> cores = objects(Level.CORE);
        for (int core = 0; core < cores.size(); core++) {
            int[] threads = cores.get(core).toArray();
            CpuSet bound = CpuSet.EMPTY;
            for (int thread = 0; thread < threads.length; thread++) {
                bound = binding.contains(threads[thread]) ? bound.union(CpuSet.of(thread)) : bound;
            }
            if (!bound.isEmpty()) {
                int socket =
                        sockets.indexOf(objectsIn(Level.SOCKET, cores.get(core)).getFirst());
                parts.add("socket " + socket + "[core " + core + "[hwt " + bound + "]]");
            }
        }
        return String.join(", ", parts);
    }

    /** Draws a binding, with brackets round each socket and a slash between cores: {@code [BB/..][../..]}. */
    public String draw(CpuSet binding) {
        StringBuilder text = new StringBuilder();
        for (CpuSet socket : objects(Level.SOCKET)) {
            char separator = '[';
            for (CpuSet core : objectsIn(Level.CORE, socket)) {
                text.append(separator);
                separator = '/';
                for (int thread : core.toArray()) {
                    text.append(binding.contains(thread) ? 'B' : '.');
                }
            }
            text.append(']');
        }
        return text.toString();
    }

    /**
     * One line of ASCII that {@link #decode} reads. It has a word for each {@link Level} from cores upwards: the
     * objects with slashes between, or {@code =} if they are those of the level before.
     */
    public String encode() {
        List<String> words = new ArrayList<>();
        List<CpuSet> previous = null;
        for (Level level : Level.values()) {
            if (level != Level.HWTHREAD) {
                List<String> parts = new ArrayList<>();
                for (CpuSet object : objects(level)) {
                    parts.add(object.toString());
                }
                words.add(objects(level).equals(previous) ? "=" : String.join("/", parts));
                previous = objects(level);
            }
        }
        return String.join(" ", words);
    }

    /**
     * Reads what {@link #encode} wrote.
     *
     * @throws IllegalArgumentException if it is anything else
     */
    public static Topology decode(String encoded) {
        String[] words = encoded.split(" ", -1);
        Level[] levels = Level.values();
        if (words.length != levels.length - 1 || words[words.length - 1].isEmpty()) {
            throw new IllegalArgumentException("not a topology: " + encoded);
        }
        Map<Level, List<CpuSet>> objects = new EnumMap<>(Level.class);
        List<CpuSet> current = List.of();
        for (int i = 0; i < words.length; i++) {
            if (!words[i].equals("=")) {
                current = decodeObjects(words[i]);
            }
            objects.put(levels[i + 1], current);
        }
        objects.put(Level.HWTHREAD, threadsOf(decodeObjects(words[0])));
        return new Topology(objects);
    }

    private static List<CpuSet> decodeObjects(String word) {
        List<CpuSet> objects = new ArrayList<>();
        for (String list : word.split("/", -1)) {
            if (!list.isEmpty()) {
                objects.add(CpuSet.parse(list));
            }
        }
        return List.copyOf(objects);
    }

    static List<CpuSet> threadsOf(List<CpuSet> cores) {
        List<CpuSet> threads = new ArrayList<>();
        for (CpuSet core : cores) {
            for (int cpu : core.toArray()) {
                threads.add(CpuSet.of(cpu));
            }
        }
        return List.copyOf(threads);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Topology topology && objects.equals(topology.objects);
    }

    @Override
    public int hashCode() {
        return objects.hashCode();
    }

    @Override
    public String toString() {
        return encode();
    }
}
