package io.verbena.system.launch;

import java.nio.IntBuffer;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;
import mpi.tool.PerformanceVariable;
import mpi.tool.Tool;

/** Uses each kind of shared memory, and says how much the kernel has copied for it. With an argument, it then waits. */
final class Sharer {
    private Sharer() {}

    public static void main(String[] arguments) throws MPIException, InterruptedException {
        MPI.Init(arguments);
        int rank = MPI.COMM_WORLD.getRank();
        int size = MPI.COMM_WORLD.getSize();
        int left = (rank + size - 1) % size;
        IntBuffer out = MPI.newIntBuffer(1 << 20).put((1 << 20) - 1, rank);
        IntBuffer in = MPI.newIntBuffer(1 << 20);
        MPI.COMM_WORLD.sendRecv(out, 1 << 20, MPI.INT, (rank + 1) % size, 0, in, 1 << 20, MPI.INT, left, 0);
        boolean right = in.get((1 << 20) - 1) == left;
        for (int round = 0; round < 20; round++) {
            int[] sum = {round};
            MPI.COMM_WORLD.allReduce(sum, 1, MPI.INT, MPI.SUM);
            right &= sum[0] == round * size;
        }
        Win window = new Win(4, 4, MPI.INFO_NULL, MPI.COMM_WORLD, null, Win.FLAVOR_PRIVATE);
        window.fence(0);
        window.put(out.put(0, rank + 7), 1, MPI.INT, left, 0, 1, MPI.INT);
        window.fence(0);
        window.get(in, 1, MPI.INT, left, 0, 1, MPI.INT);
        window.fence(0);
        window.free();
        long copied = 0;
        for (PerformanceVariable variable : Tool.performanceVariables()) {
            copied += variable.name().equals("btl_sm_single_copy_bytes") ? variable.read() : 0;
        }
        System.out.println(
                (right && in.get(0) == rank + 7 ? "right" : "wrong") + (copied > 0 ? " by single copy" : ""));
        Thread.sleep(arguments.length > 0 ? 600_000 : 0);
        MPI.Finalize();
    }
}
