package io.verbena.bench.kernel;

import java.util.Locale;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** A collective on doubles, repeated. The root goes round the ranks, so that none can run far ahead of the rest. */
final class CollectiveKernel implements Kernel {
    /** The collectives that can be timed. */
    enum Kind {
        ALLGATHER,
        ALLREDUCE,
        ALLTOALL,
        BARRIER,
        BCAST,
        GATHER,
        REDUCE,
        REDUCE_SCATTER_BLOCK,
        SCAN,
        SCATTER;

        static Kind named(String label) {
            return valueOf(label.toUpperCase(Locale.ROOT));
        }
    }

    private final Intracomm comm;
    private final Kind kind;
    private final int ranks;
    private final int count;
    private final Object out;
    private final Object in;

    /** The bytes are those of the whole call, which the kinds that have a block for each rank share out. */
    CollectiveKernel(Intracomm comm, Kind kind, Storage storage, int bytes) throws MPIException {
        this.comm = comm;
        this.kind = kind;
        ranks = comm.getSize();
        count = Math.ceilDiv(bytes, Double.BYTES);
        out = storage.doubles(count + ranks);
        in = storage.doubles(count + ranks);
    }

    @Override
    public double run(long repeats) throws MPIException {
        for (long i = 0; i < repeats; i++) {
            call((int) (i % ranks));
        }
        return (double) repeats;
    }

    private void call(int root) throws MPIException {
        int block = Math.ceilDiv(count, ranks);
        switch (kind) {
            case ALLGATHER -> comm.allGather(out, block, MPI.DOUBLE, in, block, MPI.DOUBLE);
            case ALLREDUCE -> comm.allReduce(out, in, count, MPI.DOUBLE, MPI.SUM);
            case ALLTOALL -> comm.allToAll(out, block, MPI.DOUBLE, in, block, MPI.DOUBLE);
            case BARRIER -> comm.barrier();
            case BCAST -> comm.bcast(out, count, MPI.DOUBLE, root);
            case GATHER -> comm.gather(out, block, MPI.DOUBLE, in, block, MPI.DOUBLE, root);
            case REDUCE -> comm.reduce(out, in, count, MPI.DOUBLE, MPI.SUM, root);
            case REDUCE_SCATTER_BLOCK -> comm.reduceScatterBlock(out, in, block, MPI.DOUBLE, MPI.SUM);
            case SCAN -> comm.scan(out, in, count, MPI.DOUBLE, MPI.SUM);
            case SCATTER -> comm.scatter(out, block, MPI.DOUBLE, in, block, MPI.DOUBLE, root);
        }
    }
}
