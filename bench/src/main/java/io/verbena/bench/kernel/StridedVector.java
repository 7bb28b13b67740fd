package io.verbena.bench.kernel;

import mpi.Comm;
import mpi.Datatype;
import mpi.MPI;
import mpi.MPIException;

/** One way of a ping-pong of every second double of a buffer. */
final class StridedVector implements Kernel {
    private final Comm world = MPI.COMM_WORLD;
    private final int rank;
    private final int count;
    private final Datatype type;
    private final Object out;
    private final Object in;

    /** {@code bytes} travel, from a buffer of twice that. */
    StridedVector(Storage storage, int bytes) throws MPIException {
        count = bytes / Double.BYTES;
        rank = world.getRank();
        out = Values.filledDoubles(storage.doubles(2 * count), rank);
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
    public void check() {
        Values.expectDoubles(in, 2 * count, i -> i % 2 == 0 ? Values.value(1 - rank, i) : 0);
    }

    @Override
    public void close() throws MPIException {
        type.free();
    }
}
