package io.verbena.bench.kernel;

import mpi.MPI;
import mpi.MPIException;

/** A sum of doubles over all ranks, from one buffer into another. */
final class Allreduce implements Kernel {
    private final int count;
    private final Object out;
    private final Object in;

    Allreduce(Storage storage, int bytes) {
        count = bytes / Double.BYTES;
        out = storage.doubles(count);
        in = storage.doubles(count);
    }

    @Override
    public double run(long repeats) throws MPIException {
        for (long i = 0; i < repeats; i++) {
            MPI.COMM_WORLD.allReduce(out, in, count, MPI.DOUBLE, MPI.SUM);
        }
        return (double) repeats;
    }
}
