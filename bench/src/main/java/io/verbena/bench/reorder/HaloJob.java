package io.verbena.bench.reorder;

import java.util.Locale;
import mpi.GraphComm;
import mpi.MPI;
import mpi.MPIException;
import mpi.tool.Tool;

/** A real job: exchanges halos on a shuffled stencil, and reads from MPI_T how many bytes went between hosts. */
public final class HaloJob {
    private static final int HALO_BYTES = 1024;

    private HaloJob() {}

    /** Takes the grid and a host's block. */
    public static void main(String[] args) throws MPIException {
        MPI.Init(args);
        Stencil stencil = new Stencil(args[0], args[1]);
        int[] ends = stencil.neighbours(MPI.COMM_WORLD.getRank());
        for (boolean reorder : new boolean[] {false, true}) {
            long[] bytes = new long[1];
            try (GraphComm graph = MPI.COMM_WORLD.createDistGraphAdjacent(ends, ends, MPI.INFO_NULL, reorder)) {
                long before = bytesToOtherHosts();
                graph.neighborAllGather(
                        new byte[HALO_BYTES], HALO_BYTES, MPI.BYTE, new byte[6 * HALO_BYTES], HALO_BYTES, MPI.BYTE);
                bytes[0] = bytesToOtherHosts() - before;
            }
            MPI.COMM_WORLD.allReduce(bytes, 1, MPI.LONG, MPI.SUM);
            if (MPI.COMM_WORLD.getRank() == 0) {
                System.out.printf(
                        Locale.ROOT,
                        "%s ranks, reorder %-5s %,9d bytes between hosts, %.2f times the ideal blocks'%n",
                        args[0],
                        reorder,
                        bytes[0],
                        (double) bytes[0] / (stencil.idealMessages() * HALO_BYTES));
            }
        }
        MPI.Finalize();
    }

    private static long bytesToOtherHosts() throws MPIException {
        return Tool.performanceVariable("btl_tcp_bytes_sent").read();
    }
}
