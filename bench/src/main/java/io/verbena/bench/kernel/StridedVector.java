package io.verbena.bench.kernel;

import mpi.Comm;
import mpi.Datatype;
import mpi.MPI;
import mpi.MPIException;

/** One way of a ping-pong of every second double of a buffer. */
final class StridedVector implements Kernel {
    private final Comm world = MPI.COMM_WORLD;
    private final int rank;
    private final Datatype type;
    private final Object out;
    private final Object in;

    /** {@code bytes} travel, from a buffer of twice that. */
    StridedVector(Storage storage, int bytes) throws MPIException {
        int count = bytes / Double.BYTES;
        rank = world.getRank();
        out = storage.doubles(2 * count);
        in = storage.doubles(2 * count);
        type = Datatype.createVector(count, 1, 2, MPI.DOUBLE);
        type.commit();
    }

    @Override
    public double run(long repeats) throws MPIException {
        for (long i = 0; i < repeats; i++) {
            if (rank == 0) {
                world.send(out, 1, type, 1, 0);
            }
            world.recv(in, 1, type, 1 - rank, 0);
            if (rank == 1) {
                world.send(out, 1, type, 0, 0);
            }
        }
        return 2.0 * repeats;
    }

    @Override
    public void close() throws MPIException {
        type.free();
    }
}
