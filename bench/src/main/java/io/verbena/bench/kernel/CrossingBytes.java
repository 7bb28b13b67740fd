package io.verbena.bench.kernel;

import mpi.MPI;
import mpi.MPIException;
import mpi.tool.PerformanceVariable;
import mpi.tool.Tool;

/** Prints {@code bytes N}: what all ranks send over TCP, by the MPI_T counters, for one allreduce of a given size. */
public final class CrossingBytes {
    private CrossingBytes() {}

    public static void main(String[] args) throws MPIException {
        MPI.Init(args);
        Kernel allreduce = new Allreduce(Storage.DIRECT, Integer.parseInt(args[0]));
        allreduce.run(1);
        PerformanceVariable sent = Tool.performanceVariable("btl_tcp_bytes_sent");
        long before = sent.read();
        allreduce.run(1);
        long[] bytes = {sent.read() - before};
        MPI.COMM_WORLD.allReduce(bytes, 1, MPI.LONG, MPI.SUM);
        if (MPI.COMM_WORLD.getRank() == 0) {
            System.out.println("bytes " + bytes[0]);
        }
        MPI.Finalize();
    }
}
