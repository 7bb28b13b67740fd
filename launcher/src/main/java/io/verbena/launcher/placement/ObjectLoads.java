package io.verbena.launcher.placement;

import io.verbena.platform.topology.CpuSet;
import io.verbena.platform.topology.Level;
import io.verbena.platform.topology.Topology;
import java.util.ArrayList;
import java.util.List;

/** How many CPUs have been claimed on each object of one kind, on one host. Objects go by their logical numbers. */
final class ObjectLoads {
    private final List<CpuSet> objects;
    private final int[] capacity;
    private final long[] claimed;

    ObjectLoads(Topology topology, Level level, Level cpuUnit) {
        objects = topology.objects(level);
        capacity = new int[objects.size()];
        claimed = new long[objects.size()];
        for (int i = 0; i < capacity.length; i++) {
            capacity[i] = topology.objectsIn(cpuUnit, objects.get(i)).size();
        }
    }

    List<Integer> objectsIn(CpuSet cpus) {
        List<Integer> found = new ArrayList<>();
        for (int i = 0; i < objects.size(); i++) {
            if (objects.get(i).intersects(cpus)) {
                found.add(i);
            }
        }
        return found;
    }

    /** The first of the least loaded, preferring those with room, since a CPU set can leave objects unequal. */
    Integer leastLoaded(List<Integer> candidates, int cpus) {
        Integer best = candidates.getFirst();
        for (Integer object : candidates) {
            boolean room = hasRoom(object, cpus);
            if (room == hasRoom(best, cpus) ? claimed[object] < claimed[best] : room) {
                best = object;
            }
        }
        return best;
    }

    boolean hasRoom(int object, int cpus) {
        return claimed[object] + cpus <= capacity[object];
    }

    /** Claims CPUs on an object, and returns the object. */
    CpuSet add(int object, int cpus) {
        claimed[object] += cpus;
        return objects.get(object);
    }
}
