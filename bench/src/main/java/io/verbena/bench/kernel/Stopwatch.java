package io.verbena.bench.kernel;

import java.lang.management.ManagementFactory;
import java.util.Arrays;
import mpi.MPI;
import mpi.MPIException;

/** Times a kernel as {@code bench/c/kernels/main.c} does, but that the warm-up also waits for the JIT compiler. */
final class Stopwatch {
    private static final double BATCH_SECONDS = 0.02;
    private static final double FIRST_WARM_SECONDS = 1.5;
    private static final double WARM_SECONDS = 0.4;
    private static final double LONGEST_WARM_SECONDS = 4;
    private static final int BATCHES = 11;
    private static final long NOTICEABLE_MILLIS = 30;

    private final HopGauge hops;
    private double warmSeconds = FIRST_WARM_SECONDS;
    private double units;
    private long compiledMillis;

    Stopwatch(HopGauge hops) {
        this.hops = hops;
    }

    /** The median batch, after a warm-up that also sizes the batches. */
    double warm(Kernel kernel) throws MPIException {
        // Ranks that share cores need longer for the same work, their compilers' included.
        double crowding = Math.max(1, MPI.COMM_WORLD.getSize() / 2.0);
        long repeats = 1;
        double warmUntil = warmSeconds * crowding;
        for (double spent = 0; spent < Math.min(warmUntil, LONGEST_WARM_SECONDS * crowding); ) {
            if (anyRankHasCompiled()) {
                warmUntil = Math.max(warmUntil, spent + WARM_SECONDS * crowding);
            }
            double seconds = batch(kernel, repeats);
            spent += seconds;
            hops.measure(); // to have it compiled too
            repeats = seconds < BATCH_SECONDS / 2 ? repeats * 2 : 1 + (long) (repeats * BATCH_SECONDS / seconds);
        }
        warmSeconds = WARM_SECONDS;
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

    /** Whether one has spent a noticeable time on it since this last said so. */
    private boolean anyRankHasCompiled() throws MPIException {
        long millis = ManagementFactory.getCompilationMXBean().getTotalCompilationTime();
        int[] compiled = {millis - compiledMillis > NOTICEABLE_MILLIS ? 1 : 0};
        MPI.COMM_WORLD.allReduce(compiled, 1, MPI.INT, MPI.MAX);
        compiledMillis = compiled[0] == 1 ? millis : compiledMillis;
        return compiled[0] == 1;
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
