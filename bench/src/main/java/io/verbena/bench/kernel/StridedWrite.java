package io.verbena.bench.kernel;

import java.util.Random;
import mpi.Comm;
import mpi.Datatype;
import mpi.File;
import mpi.MPI;
import mpi.MPIException;

/** A collective write in which the ranks' pieces take turns. It reaches the page cache; nothing is synced. */
final class StridedWrite implements Kernel {
    private static final int BYTES_PER_RANK = 4 << 20;

    private final Object out;
    private final File file;

    StridedWrite(Storage storage, int pieceBytes) throws MPIException {
        Comm world = MPI.COMM_WORLD;
        long[] id = {new Random().nextLong()};
        world.bcast(id, 1, MPI.LONG, 0);
        int mode = MPI.MODE_CREATE | MPI.MODE_EXCL | MPI.MODE_RDWR | MPI.MODE_DELETE_ON_CLOSE;
        file = new File(world, "/tmp/verbena-bench-" + Long.toHexString(id[0]), mode);
        out = Values.filledDoubles(storage.doubles(BYTES_PER_RANK / Double.BYTES), world.getRank());
        int piece = pieceBytes / Double.BYTES;
        try (Datatype type =
                Datatype.createVector(BYTES_PER_RANK / pieceBytes, piece, world.getSize() * piece, MPI.DOUBLE)) {
            type.commit();
            file.setView((long) world.getRank() * pieceBytes, MPI.DOUBLE, type, "native");
        }
    }

    @Override
    public double run(long repeats) throws MPIException {
        for (long i = 0; i < repeats; i++) {
            file.writeAtAll(0, out, BYTES_PER_RANK / Double.BYTES, MPI.DOUBLE);
        }
        return (double) repeats;
    }

    @Override
    public void check() throws MPIException {
        int rank = MPI.COMM_WORLD.getRank();
        double[] read = new double[BYTES_PER_RANK / Double.BYTES];
        file.readAtAll(0, read, read.length, MPI.DOUBLE);
        Values.expectDoubles(read, read.length, i -> Values.value(rank, i));
        file.writeAtAll(0, read, read.length, MPI.DOUBLE);
    }

    @Override
    public void close() throws MPIException {
        file.close();
    }
}
