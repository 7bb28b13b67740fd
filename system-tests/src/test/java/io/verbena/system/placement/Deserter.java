package io.verbena.system.placement;

import mpi.MPI;
import mpi.MPIException;

/** Rank 1 halts after one exchange, or with an argument returns, while rank 0 waits for another. */
final class Deserter {
    private Deserter() {}

    public static void main(String[] args) throws MPIException {
        MPI.Init(args);
        MPI.COMM_WORLD.barrier();
        MPI.COMM_WORLD.barrier();
        if (MPI.COMM_WORLD.getRank() == 1) {
            if (args.length > 0) {
                return;
            }
            Runtime.getRuntime().halt(0);
        }
        MPI.COMM_WORLD.recv(new int[1], 1, MPI.INT, 1, 0);
    }
}
