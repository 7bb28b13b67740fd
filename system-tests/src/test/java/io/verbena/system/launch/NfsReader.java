package io.verbena.system.launch;

import mpi.File;
import mpi.MPI;
import mpi.MPIException;

/** Two ranks, each with a mount of its own, take turns to change a file that the other has just read. */
final class NfsReader {
    private NfsReader() {}

    public static void main(String[] arguments) throws MPIException {
        MPI.Init(arguments);
        int rank = MPI.COMM_WORLD.getRank();
        int stale = 0;
        try (File file = new File(MPI.COMM_WORLD, arguments[0] + rank + "/data", MPI.MODE_CREATE | MPI.MODE_RDWR)) {
            for (int round = 1; round <= 6; round++) {
                if (round % 2 == rank) {
                    file.writeAt(0, new int[] {round}, 1, MPI.INT);
                    file.writeAt(4L * round, new int[] {round}, 1, MPI.INT);
                }
                file.sync();
                MPI.COMM_WORLD.barrier();
                file.sync();
                int[] value = new int[1];
                boolean sized = file.getSize() == 4L * round + 4;
                file.readAt(0, value, 1, MPI.INT);
                stale += sized && value[0] == round ? 0 : 1;
                MPI.COMM_WORLD.barrier();
            }
        }
        System.out.println(stale + " stale");
        MPI.Finalize();
    }
}
