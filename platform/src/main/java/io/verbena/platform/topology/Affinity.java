package io.verbena.platform.topology;

import io.verbena.mca.Settings;

/**
 * Where a process may run. The numbers are the kernel's, so they can be compared between the processes of a host, and
 * {@code numaNode} with a device's {@code numa_node} in sysfs.
 *
 * @param cpus the hardware threads that it may run on
 * @param socket the socket that holds them all, or {@link #SEVERAL}
 * @param numaNode the NUMA node that holds them all, or {@link #SEVERAL}
 */
public record Affinity(CpuSet cpus, int socket, int numaNode) {
    /** The process is not confined to one object of the kind. */
    public static final int SEVERAL = -1;

    /** In which mpirun tells a bound rank how many CPUs the ranks of its host have between them. */
    public static final String CPUS_VARIABLE = "VERBENA_BOUND_CPUS";

    /** Where the calling process is bound now. Reads a few files, far fewer than {@link Topology#discover}. */
    public static Affinity current(Settings settings) {
        return new Sysfs(settings).affinity();
    }
}
