package io.verbena.bench.kernel;

import java.util.Locale;
import java.util.function.IntToDoubleFunction;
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
    private final int rank;
    private final int ranks;
    private final int count;
    private final Object out;
    private final Object in;
    private long calls;

    /** The bytes are those of the whole call, which the kinds that have a block for each rank share out. */
    CollectiveKernel(Intracomm comm, Kind kind, Storage storage, int bytes) throws MPIException {
        this.comm = comm;
        this.kind = kind;
        ranks = comm.getSize();
        count = Math.ceilDiv(bytes, Double.BYTES);
        rank = comm.getRank();
        out = Values.filledDoubles(storage.doubles(count + ranks), rank);
        in = storage.doubles(count + ranks);
    }

    @Override
    public double run(long repeats) throws MPIException {
        for (long i = 0; i < repeats; i++) {
            call((int) (i % ranks));
        }
        calls = repeats;
        return (double) repeats;
    }

    @Override
    public void check() {
        int block = Math.ceilDiv(count, ranks);
        int last = (int) ((calls - 1) % ranks);
        boolean wasRoot = calls > rank;
        switch (kind) {
            case ALLGATHER, GATHER ->
                expect(kind == Kind.ALLGATHER || wasRoot ? block * ranks : 0, i -> Values.value(i / block, i % block));
            case ALLREDUCE, REDUCE -> expect(kind == Kind.ALLREDUCE || wasRoot ? count : 0, i -> Values.sum(ranks, i));
            case ALLTOALL -> expect(block * ranks, i -> Values.value(i / block, rank * block + i % block));
            case BARRIER -> {}
            case BCAST -> expect(last == rank ? 0 : count, i -> Values.value(last, i));
            case REDUCE_SCATTER_BLOCK -> expect(block, i -> Values.sum(ranks, rank * block + i));
            case SCAN -> expect(count, i -> Values.sum(rank + 1, i));
            case SCATTER -> expect(block, i -> Values.value(last, rank * block + i));
        }
    }

    private void expect(int elements, IntToDoubleFunction expected) {
        Values.expectDoubles(in, elements, expected);
    }

    private void call(int root) throws MPIException {
        int block = Math.ceilDiv(count, ranks);
        switch (kind) {
            case ALLGATHER -> comm.allGather(out, block, MPI.DOUBLE, in, block, MPI.DOUBLE);
            case ALLREDUCE -> comm.allReduce(out, in, count, MPI.DOUBLE, MPI.SUM);
            case ALLTOALL -> comm.allToAll(out, block, MPI.DOUBLE, in, block, MPI.DOUBLE);
            case BARRIER -> comm.barrier();
            case BCAST -> comm.bcast(root == rank ? out : in, count, MPI.DOUBLE, root);
            case GATHER -> comm.gather(out, block, MPI.DOUBLE, in, block, MPI.DOUBLE, root);
            case REDUCE -> comm.reduce(out, in, count, MPI.DOUBLE, MPI.SUM, root);
            case REDUCE_SCATTER_BLOCK -> comm.reduceScatterBlock(out, in, block, MPI.DOUBLE, MPI.SUM);
            case SCAN -> comm.scan(out, in, count, MPI.DOUBLE, MPI.SUM);
            case SCATTER -> comm.scatter(out, block, MPI.DOUBLE, in, block, MPI.DOUBLE, root);
        }
    }
}
