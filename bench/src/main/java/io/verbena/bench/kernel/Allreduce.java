package io.verbena.bench.kernel;

import mpi.MPI;
import mpi.MPIException;

/** A sum of doubles over all ranks, from one buffer into another. */
final class Allreduce implements Kernel {
    private final int count;
    private final Object out;
    private final Object in;

    Allreduce(Storage storage, int bytes) throws MPIException {
        count = bytes / Double.BYTES;
        out = Values.filledDoubles(storage.doubles(count), MPI.COMM_WORLD.getRank());
        in = storage.doubles(count);
    }

    @Override
    public double run(long repeats) throws MPIException {
        for (long i = 0; i < repeats; i++) {
            MPI.COMM_WORLD.allReduce(out, in, count, MPI.DOUBLE, MPI.SUM);
        }
        return (double) repeats;
    }

    @Override
    public void check() throws MPIException {
        int ranks = MPI.COMM_WORLD.getSize();
        Values.expectDoubles(in, count, i -> Values.sum(ranks, i));
    }
}
