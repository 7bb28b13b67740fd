package io.verbena.bench.cold;

import mpi.MPI;
import mpi.MPIException;

/** Short collectives on arrays. It moves on to another pair of calls after every 300 steps, and so comes round again. */
final class Collectives extends ColdJob {
    private static final int PHASE = 300;

    private final short[] shorts = new short[16];
    private final long[] longs = new long[4];
    private final int[] one = new int[1];
    private final int[] each = new int[size];
    private final byte[] bytesOut = new byte[8 * size];
    private final byte[] bytesIn = new byte[8 * size];

    Collectives() throws MPIException {}

    @Override
    boolean step(int step) throws MPIException {
        int phase = step / PHASE % 3;
        return phase == 0 ? broadcastAndReduce(step) : phase == 1 ? scatterAndGather(step) : allToAll(step);
    }

    private boolean broadcastAndReduce(int step) throws MPIException {
        shorts[15] = (short) (rank == 0 ? step : 0);
        world.bcast(shorts, 16, MPI.SHORT, 0);
        longs[3] = (long) shorts[15] + rank;
        world.reduce(longs, 4, MPI.LONG, MPI.MAX, 0);
        return rank != 0 || longs[3] == (short) step + size - 1;
    }

    private boolean scatterAndGather(int step) throws MPIException {
        each[size - 1] = step;
        world.scatter(each, 1, MPI.INT, one, 1, MPI.INT, 0);
        one[0]++;
        world.gather(one, 1, MPI.INT, each, 1, MPI.INT, 0);
        return rank != 0 || each[size - 1] == step + 1;
    }

    private boolean allToAll(int step) throws MPIException {
        bytesOut[8 * right] = (byte) step;
        world.allToAll(bytesOut, 8, MPI.BYTE, bytesIn, 8, MPI.BYTE);
        one[0] = step + rank;
        world.allGather(one, 1, MPI.INT, each, 1, MPI.INT);
        return bytesIn[8 * left] == (byte) step && each[left] == step + left;
    }
}
