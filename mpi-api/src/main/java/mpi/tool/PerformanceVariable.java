package mpi.tool;

import io.verbena.api.ProcessRuntime;
import io.verbena.mca.PerfVariables;
import io.verbena.runtime.MpiRuntime;
import java.util.stream.IntStream;
import mpi.MPIException;

/** A counter or a level that a component keeps. Counters run from Init; subtract two readings to measure a phase. */
public final class PerformanceVariable {
    private final PerfVariables.Variable variable;
    private final MpiRuntime runtime;

    PerformanceVariable(PerfVariables.Variable variable, MpiRuntime runtime) {
        this.variable = variable;
        this.runtime = runtime;
    }

    /** Returns the full name, such as {@code btl_sm_bytes_sent}. */
    public String name() {
        return variable.name();
    }

    /** Returns what it measures. */
    public String description() {
        return variable.help();
    }

    /** Tells whether it has a value for each rank of {@code COMM_WORLD}. */
    public boolean isPerPeer() {
        return variable.perPeer();
    }

    /**
     * Returns the value, or the sum of the values for all peers.
     *
     * @throws MPIException after Finalize
     */
    public long read() throws MPIException {
        return sum(0, isPerPeer() ? worldSize() : 1);
    }

    /**
     * Returns the value for one rank of {@code COMM_WORLD}.
     *
     * @throws MPIException if there is no such rank or no value for each, or after Finalize
     */
    public long read(int peer) throws MPIException {
        if (!isPerPeer()) {
            throw new MPIException(name() + " has one value only; call read().");
        }
        if (peer < 0 || peer >= worldSize()) {
            throw new MPIException("The ranks of COMM_WORLD are 0 to " + (worldSize() - 1) + ", not " + peer + ".");
        }
        return sum(peer, peer + 1);
    }

    /** Returns the name. */
    @Override
    public String toString() {
        return name();
    }

    private int worldSize() {
        return runtime.world().size();
    }

    private long sum(int first, int end) throws MPIException {
        if (ProcessRuntime.current() == null) {
            throw new MPIException(name() + " cannot be read after Finalize.");
        }
        // The token makes visible what other threads have counted.
        runtime.enter();
        try {
            return IntStream.range(first, end).mapToLong(variable.reader()).sum();
        } finally {
            runtime.exit();
        }
    }
}
