package io.verbena.bench.typed;

import io.verbena.Communicator;
import io.verbena.Reduction;
import java.util.Arrays;
import mpi.MPIException;

/** Times steps on two ranks after half a second of untimed ones. Rank 0 prints lines of the form {@code time KEY SECONDS}. */
final class Laps {
    private static final long WARM_UP_NANOS = 500_000_000;
    private static final long BATCH_NANOS = 5_000_000;
    private static final int BATCHES = 31;

    /** One repetition, which returns whether its result is right. */
    interface Step {
        boolean run(int step) throws MPIException;
    }

    private final Communicator ranks;

    Laps(Communicator ranks) {
        this.ranks = ranks;
    }

    /** Returns the median batch's seconds a step, for each contestant. They take turns, and so meet the same state of the machine. */
    double[] time(Step... contestants) throws MPIException {
        int[] steps = new int[contestants.length];
        for (int i = 0; i < contestants.length; i++) {
            steps[i] = 1;
            for (long spent = 0; spent < WARM_UP_NANOS; ) {
                long nanos = batch(contestants[i], steps[i]);
                spent += nanos;
                steps[i] *= nanos < BATCH_NANOS ? 2 : 1;
            }
        }
        double[][] times = new double[contestants.length][BATCHES];
        for (int batch = 0; batch < BATCHES; batch++) {
            for (int i = 0; i < contestants.length; i++) {
                times[i][batch] = batch(contestants[i], steps[i]) / 1e9 / steps[i];
            }
        }
        return Arrays.stream(times)
                .mapToDouble(own -> Arrays.stream(own).sorted().toArray()[BATCHES / 2])
                .toArray();
    }

    private long batch(Step step, int steps) throws MPIException {
        long start = System.nanoTime();
        for (int i = 1; i <= steps; i++) {
            check(step.run(i));
        }
        return ranks.allReduce(System.nanoTime() - start, Reduction.MAX);
    }

    static void check(boolean right) {
        if (!right) {
            throw new IllegalStateException("a wrong value has arrived");
        }
    }

    static void report(int rank, String key, double figure) {
        if (rank == 0) {
            System.out.println("time " + key + " " + figure);
        }
    }
}
