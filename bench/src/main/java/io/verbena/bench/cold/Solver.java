package io.verbena.bench.cold;

import java.nio.DoubleBuffer;
import mpi.MPI;
import mpi.MPIException;

/** Blocking calls on direct buffers: a ring exchange of 64 doubles, and a sum of one. */
final class Solver extends ColdJob {
    private final DoubleBuffer out = MPI.newDoubleBuffer(64);
    private final DoubleBuffer in = MPI.newDoubleBuffer(64);
    private final DoubleBuffer part = MPI.newDoubleBuffer(1);
    private final DoubleBuffer sum = MPI.newDoubleBuffer(1);

    Solver() throws MPIException {}

    @Override
    boolean step(int step) throws MPIException {
        out.put(63, step + rank);
        part.put(0, step);
        world.sendRecv(out, 64, MPI.DOUBLE, right, 0, in, 64, MPI.DOUBLE, left, 0);
        world.allReduce(part, sum, 1, MPI.DOUBLE, MPI.SUM);
        return in.get(63) == step + left && sum.get(0) == (double) step * size;
    }
}
