package io.verbena.bench.cold;

import java.nio.DoubleBuffer;
import mpi.Datatype;
import mpi.MPI;
import mpi.MPIException;
import mpi.Prequest;
import mpi.Request;

/** Persistent calls on a derived datatype: a column of a matrix of 32 by 32 doubles round the ring, and a barrier. */
final class Columns extends ColdJob {
    private static final int SIDE = 32;

    private final DoubleBuffer matrix = MPI.newDoubleBuffer(SIDE * SIDE);
    private final Prequest[] requests;

    Columns() throws MPIException {
        Datatype column = Datatype.createVector(SIDE, 1, SIDE, MPI.DOUBLE);
        column.commit();
        requests = new Prequest[] {
            world.recvInit(MPI.slice(matrix, 0), 1, column, left, 0),
            world.sendInit(MPI.slice(matrix, 1), 1, column, right, 0)
        };
    }

    @Override
    boolean step(int step) throws MPIException {
        int row = step % SIDE * SIDE;
        matrix.put(row + 1, step + rank);
        Prequest.startAll(requests);
        Request.waitAll(requests);
        world.barrier();
        return matrix.get(row) == step + left;
    }
}
