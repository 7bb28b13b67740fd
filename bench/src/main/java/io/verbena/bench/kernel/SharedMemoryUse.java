package io.verbena.bench.kernel;

import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import mpi.Comm;
import mpi.MPI;
import mpi.MPIException;

/** The MPI program that prints how much of /dev/shm a job holds after all-to-alls, given the bytes used before it. */
public final class SharedMemoryUse {
    private SharedMemoryUse() {}

    public static void main(String[] args) throws MPIException, IOException {
        MPI.Init(args);
        Comm world = MPI.COMM_WORLD;
        int ranks = world.getSize();
        for (int bytes : new int[] {8, 2 << 10, 64 << 10}) {
            world.allToAll(new byte[bytes * ranks], bytes, MPI.BYTE, new byte[bytes * ranks], bytes, MPI.BYTE);
        }
        world.allReduce(new double[1 << 17], 1 << 17, MPI.DOUBLE, MPI.SUM);
        world.barrier();
        if (world.getRank() == 0) {
            FileStore store = Files.getFileStore(Path.of("/dev/shm"));
            long used = store.getTotalSpace() - store.getUnallocatedSpace() - Long.parseLong(args[0]);
            System.out.printf(Locale.ROOT, "%d ranks hold %.2f MB of shared memory each%n", ranks, used / 1e6 / ranks);
        }
        MPI.Finalize();
    }
}
