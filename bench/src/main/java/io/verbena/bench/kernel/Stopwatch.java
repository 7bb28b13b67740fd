package io.verbena.bench.kernel;

import java.util.Arrays;
import mpi.MPI;
import mpi.MPIException;

/** Times a kernel exactly as {@code bench/c/kernels/main.c} does. */
final class Stopwatch {
    private static final double BATCH_SECONDS = 0.02;
    private static final double FIRST_WARM_SECONDS = 1.5;
    private static final double WARM_SECONDS = 0.4;
    private static final int BATCHES = 11;
    private static final int COLD_REPEATS = 500;

    private double warmSeconds = FIRST_WARM_SECONDS;
    private double units;

    /** The mean over the first few hundred repeats. */
    double cold(Kernel kernel) throws MPIException {
        return batch(kernel, COLD_REPEATS) / units;
    }

    /** The median batch, after a warm-up that also sizes the batches. */
    double warm(Kernel kernel) throws MPIException {
        // Ranks that share cores need longer for the same work, their compilers' included.
        double crowding = Math.max(1, MPI.COMM_WORLD.getSize() / 2.0);
        long repeats = 1;
        for (double spent = 0; spent < warmSeconds * crowding; ) {
            double seconds = batch(kernel, repeats);
            spent += seconds;
            repeats = seconds < BATCH_SECONDS / 2 ? repeats * 2 : 1 + (long) (repeats * BATCH_SECONDS / seconds);
        }
        warmSeconds = WARM_SECONDS;
        double[] times = new double[BATCHES];
        for (int i = 0; i < BATCHES; i++) {
            times[i] = batch(kernel, repeats) / units;
        }
        Arrays.sort(times);
        return times[BATCHES / 2];
    }

    /** The slowest rank's time. */
    private double batch(Kernel kernel, long repeats) throws MPIException {
        MPI.COMM_WORLD.barrier();
        double start = MPI.wtime();
        units = kernel.run(repeats);
        double[] seconds = {MPI.wtime() - start};
        MPI.COMM_WORLD.allReduce(seconds, 1, MPI.DOUBLE, MPI.MAX);
        return seconds[0];
    }
}
