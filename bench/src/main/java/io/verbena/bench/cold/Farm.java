package io.verbena.bench.cold;

import mpi.MPI;
import mpi.MPIException;
import mpi.Status;

/** Wildcards on arrays: rank 0 hands out tasks of a length that changes, and takes the answers as they come. */
final class Farm extends ColdJob {
    private static final int LONGEST = 100;

    private final int[] task = new int[LONGEST];
    private final long[] answer = new long[1];

    Farm() throws MPIException {}

    @Override
    boolean step(int step) throws MPIException {
        int length = 1 + step % LONGEST;
        if (rank != 0) {
            Status status = world.recv(task, LONGEST, MPI.INT, 0, MPI.ANY_TAG);
            answer[0] = (long) task[status.getCount(MPI.INT) - 1] * rank;
            world.send(answer, 1, MPI.LONG, 0, status.getTag());
            return true;
        }
        task[length - 1] = step;
        for (int worker = 1; worker < size; worker++) {
            world.send(task, length, MPI.INT, worker, length);
        }
        boolean correct = true;
        for (int worker = 1; worker < size; worker++) {
            Status status = world.recv(answer, 1, MPI.LONG, MPI.ANY_SOURCE, MPI.ANY_TAG);
            correct &= status.getTag() == length && answer[0] == (long) step * status.getSource();
        }
        return correct;
    }
}
