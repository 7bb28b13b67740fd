package io.verbena.btl.openib.select;

import io.verbena.mca.UserFile;
import io.verbena.platform.topology.CpuSet;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringTokenizer;
import java.util.TreeMap;

/** How far devices are from a rank's cores, according to sysfs. */
final class NumaDistances {
    private static final int UNKNOWN = Integer.MAX_VALUE;

    private NumaDistances() {}

    /**
     * The HCAs that are nearest to one of these CPUs. An unbound rank is next to every NUMA node and so keeps them all,
     * as does any rank on a host that does not say where its devices are.
     */
    static List<String> nearest(Path sysfs, CpuSet cpus, Collection<String> hcas) {
        Path nodes = sysfs.resolve("devices/system/node");
        int[] online = CpuSet.parse(read(nodes.resolve("online"))).toArray();
        Map<String, Integer> distanceTo = new HashMap<>();
        boolean bound = false;
        for (int node : online) {
            CpuSet ofNode = CpuSet.parse(read(nodes.resolve("node" + node + "/cpulist")));
            bound |= !cpus.containsAll(ofNode);
            if (ofNode.intersects(cpus)) {
                // The distances are listed in the order of the nodes that are online.
                StringTokenizer distances = new StringTokenizer(read(nodes.resolve("node" + node + "/distance")));
                for (int other : online) {
                    int distance = distances.hasMoreTokens() ? Integer.parseInt(distances.nextToken()) : UNKNOWN;
                    distanceTo.merge(Integer.toString(other), other == node ? 0 : distance, Math::min);
                }
            }
        }
        TreeMap<Integer, List<String>> byDistance = new TreeMap<>();
        for (String hca : hcas) {
            int distance = distanceTo.getOrDefault(
                    read(sysfs.resolve("class/infiniband/" + hca + "/device/numa_node")), UNKNOWN);
            byDistance.computeIfAbsent(distance, _ -> new ArrayList<>()).add(hca);
        }
        return bound && !hcas.isEmpty() ? byDistance.firstEntry().getValue() : List.copyOf(hcas);
    }

    private static String read(Path file) {
        return Files.isReadable(file)
                ? String.join(" ", UserFile.readLines(file)).strip()
                : "";
    }
}
