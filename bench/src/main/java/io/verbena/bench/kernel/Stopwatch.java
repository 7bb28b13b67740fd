package io.verbena.bench.kernel;

import java.util.Arrays;
import mpi.MPI;
import mpi.MPIException;

/** Times a kernel exactly as {@code bench/c/kernels/main.c} does. Nothing waits for the JIT compiler. */
final class Stopwatch {
    private static final double WARM_SECONDS = 0.5;
    private static final double BATCH_SECONDS = 0.015;
    private static final int BATCHES = 7;

    private final HopGauge hops;
    private double units;

    Stopwatch(HopGauge hops) {
        this.hops = hops;
    }

    /** The median batch, after a warm-up that also sizes the batches. */
    double warm(Kernel kernel) throws MPIException {
        long repeats = 1;
        for (double spent = 0; spent < WARM_SECONDS; ) {
            double seconds = batch(kernel, repeats);
            spent += seconds;
            hops.measure();
            repeats = seconds < BATCH_SECONDS / 2 ? repeats * 2 : 1 + (long) (repeats * BATCH_SECONDS / seconds);
        }
        double[] times = new double[BATCHES];
        hops.forget();
        hops.measure();
        for (int i = 0; i < BATCHES; i++) {
            times[i] = batch(kernel, repeats) / units;
            hops.measure();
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
