package io.verbena.bench.kernel;

import java.nio.DoubleBuffer;
import mpi.MPI;
import mpi.MPIException;
import mpi.Prequest;
import org.jspecify.annotations.Nullable;

/** A sum of doubles that changes with each call and is checked, by the blocking call or by one persistent request. */
final class RepeatedAllreduce implements Kernel {
    private final int count;
    private final int ranks;
    private final Object out;
    private final Object in;
    private final DoubleBuffer given;
    private final DoubleBuffer sum;
    private final @Nullable Prequest request;

    RepeatedAllreduce(Storage storage, int bytes, boolean persistent) throws MPIException {
        count = bytes / Double.BYTES;
        ranks = MPI.COMM_WORLD.getSize();
        out = storage.doubles(count);
        in = storage.doubles(count);
        given = Values.doubles(out);
        sum = Values.doubles(in);
        request = persistent ? MPI.COMM_WORLD.allReduceInit(out, in, count, MPI.DOUBLE, MPI.SUM, MPI.INFO_NULL) : null;
    }

    @Override
    public double run(long repeats) throws MPIException {
        for (long i = 1; i <= repeats; i++) {
            given.put(count - 1, (double) i);
            if (request == null) {
                MPI.COMM_WORLD.allReduce(out, in, count, MPI.DOUBLE, MPI.SUM);
            } else {
                request.start();
                request.waitFor();
            }
            if (sum.get(count - 1) != (double) (i * ranks)) {
                throw new IllegalStateException("sum " + i + " came out as " + sum.get(count - 1));
            }
        }
        return (double) repeats;
    }

    /** Every call has been checked already. */
    @Override
    public void check() {}

    @Override
    public void close() throws MPIException {
        if (request != null) {
            request.free();
        }
    }
}
