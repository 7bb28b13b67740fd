package io.verbena.bench.cold;

import java.nio.FloatBuffer;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;

/** Non-blocking calls on slices that are made anew in each step: a row of 128 floats to each neighbour. */
final class Halo extends ColdJob {
    private static final int ROW = 128;

    /** The rows from the left, to the left, to the right, and from the right. */
    private final FloatBuffer grid = MPI.newFloatBuffer(4 * ROW);

    Halo() throws MPIException {}

    @Override
    boolean step(int step) throws MPIException {
        grid.put(ROW, step).put(3 * ROW - 1, -step);
        Request.waitAll(new Request[] {
            world.iRecv(MPI.slice(grid, 0), ROW, MPI.FLOAT, left, 0),
            world.iRecv(MPI.slice(grid, 3 * ROW), ROW, MPI.FLOAT, right, 1),
            world.iSend(MPI.slice(grid, 2 * ROW), ROW, MPI.FLOAT, right, 0),
            world.iSend(MPI.slice(grid, ROW), ROW, MPI.FLOAT, left, 1)
        });
        return grid.get(ROW - 1) == -step && grid.get(3 * ROW) == step;
    }
}
