package io.verbena.bench.kernel;

import java.nio.ByteOrder;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;

/** A put from rank 0 into rank 1's allocated window, and its flush. */
final class PutFlush implements Kernel {
    private final int rank;
    private final int bytes;
    private final Object out;
    private final Win window;

    PutFlush(Storage storage, int bytes) throws MPIException {
        this.bytes = bytes;
        rank = MPI.COMM_WORLD.getRank();
        out = Values.filled(storage.longs(bytes), 0);
        window = new Win(bytes, 1, MPI.INFO_NULL, MPI.COMM_WORLD, Win.FLAVOR_PRIVATE);
        window.lockAll(0);
    }

    @Override
    public double run(long repeats) throws MPIException {
        for (long i = 0; rank == 0 && i < repeats; i++) {
            window.put(out, bytes, MPI.BYTE, 1, 0, bytes, MPI.BYTE);
            window.flush(1);
        }
        return (double) repeats;
    }

    @Override
    public void check() throws MPIException {
        MPI.COMM_WORLD.barrier();
        window.sync();
        if (rank == 1) {
            Values.expectWords(window.getBuffer().order(ByteOrder.nativeOrder()).asLongBuffer(), 0);
        }
        window.sync();
        MPI.COMM_WORLD.barrier();
    }

    @Override
    public void close() throws MPIException {
        window.unlockAll();
        window.free();
    }
}
