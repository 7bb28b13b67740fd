package io.verbena.system.placement;

import java.io.IOException;
import mpi.MPI;
import mpi.MPIException;

/** While rank 0 waits for it, rank 1 halts after one exchange, or as an argument says "returns" or is "killed" at once. */
final class Deserter {
    private Deserter() {}

    public static void main(String[] args) throws MPIException, IOException, InterruptedException {
        MPI.Init(args);
        if (args.length > 0 && args[0].equals("killed")) {
            if (MPI.COMM_WORLD.getRank() == 1) {
                new ProcessBuilder("sh", "-c", "kill -KILL $PPID").start().waitFor();
            }
            Thread.sleep(600_000);
        }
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
