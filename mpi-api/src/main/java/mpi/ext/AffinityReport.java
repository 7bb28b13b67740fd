package mpi.ext;

import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.topology.Affinity;
import io.verbena.platform.topology.CpuSet;
import io.verbena.platform.topology.Level;
import io.verbena.platform.topology.Topology;
import mpi.MPIException;

/** Where a process may run on its host: what Open MPI's {@code OMPI_Affinity_str} reports. */
public final class AffinityReport {
    private final Topology host;
    private final CpuSet cpus;

    private AffinityReport(Topology host, CpuSet cpus) {
        this.host = host;
        this.cpus = cpus;
    }

    /**
     * Reads this process's binding as it is now, whether mpirun or anyone else set it. It needs no Init.
     *
     * @throws MPIException if a parameter file is malformed, or the kernel's files cannot be understood
     */
    public static AffinityReport current() throws MPIException {
        try {
            Settings settings = Extensions.settings();
            return new AffinityReport(
                    Topology.discoverHost(settings), Affinity.current(settings).cpus());
        } catch (VerbenaException e) {
            throw new MPIException(String.valueOf(e.getMessage()));
        }
    }

    /** Tells whether the process is confined to fewer CPUs than the host, or its cgroup, offers. */
    public boolean isBound() {
        return !cpus.containsAll(host.cpus());
    }

    /** Returns the CPUs that the process may run on, by the kernel's numbers and in ascending order. */
    public int[] cpus() {
        return cpus.toArray();
    }

    /** Returns the cores that the process may run on, as in {@code socket 0[core 1[hwt 0-1]]}. */
    public String binding() {
        return host.describe(cpus);
    }

    /** Returns a drawing of the host with a {@code B} for each CPU of the binding, as in {@code [../BB][../..]}. */
    public String layout() {
        return host.draw(cpus);
    }

    /** Returns what the host offers, as in {@code 2 sockets, 4 cores, 8 hardware threads}. */
    public String available() {
        return String.join(
                ", ",
                counted(Level.SOCKET, "socket"),
                counted(Level.CORE, "core"),
                counted(Level.HWTHREAD, "hardware thread"));
    }

    /** Returns the words that {@code mpirun --report-bindings} has for such a binding. */
    @Override
    public String toString() {
        return isBound()
                ? "bound to " + binding() + ": " + layout()
                : "not bound (or bound to all available processors)";
    }

    private String counted(Level level, String noun) {
        int count = host.objects(level).size();
        return count + " " + noun + (count == 1 ? "" : "s");
    }
}
