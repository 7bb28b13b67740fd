package io.verbena.system.placement;

import io.verbena.system.harness.Result;
import java.util.List;
import mpi.Comm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** Prints where each rank runs and what its JVM was given. With "abort", the last rank aborts instead. */
final class Whereabouts {
    private Whereabouts() {}

    public static void main(String[] arguments) throws MPIException {
        MPI.Init(arguments);
        Intracomm world = MPI.COMM_WORLD;
        int rank = world.getRank();
        if (List.of(arguments).contains("abort") && rank == world.getSize() - 1) {
            world.abort(42);
        }
        int[] sum = {rank};
        world.allReduce(sum, 1, MPI.INT, MPI.SUM);
        Comm host = world.splitType(Comm.TYPE_SHARED, 0, MPI.INFO_NULL);
        System.out.println(
                "rank " + rank + " on " + MPI.getProcessorName() + " with " + host.getSize() + " sum " + sum[0]);
        System.out.println("cpus " + Runtime.getRuntime().availableProcessors());
        System.out.println("heap " + Runtime.getRuntime().maxMemory());
        System.out.println("arguments " + List.of(arguments));
        MPI.Finalize();
    }

    /** What follows this word on the lines that start with it. */
    static List<String> reported(String word, Result result) {
        return result.outLines().stream()
                .filter(line -> line.startsWith(word + " "))
                .map(line -> line.substring(word.length() + 1))
                .sorted()
                .toList();
    }
}
