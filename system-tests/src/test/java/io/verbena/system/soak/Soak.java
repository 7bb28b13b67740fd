package io.verbena.system.soak;

import java.time.Duration;
import mpi.MPI;
import mpi.MPIException;

/** A rank of {@code testbed/soak}, which passes it: seconds, seed, threads, the largest message, and the patience in seconds. */
public final class Soak {
    private static final int SAMPLES = 40;
    private static final int STEPS_IN_A_ROUND = 20;

    private Soak() {}

    public static void main(String[] args) throws MPIException, InterruptedException {
        long nanos = Duration.ofSeconds(Long.parseLong(args[0])).toNanos();
        long seed = Long.parseLong(args[1]);
        MPI.InitThread(args, MPI.THREAD_MULTIPLE);
        int rank = MPI.COMM_WORLD.getRank();
        Crew crew = new Crew(
                Integer.parseInt(args[2]),
                seed,
                Integer.parseInt(args[3]),
                Duration.ofSeconds(Long.parseLong(args[4])));
        Growth growth = new Growth();
        long start = System.nanoTime();
        // Rank 0's clock decides, so that all take the same steps.
        for (long[] samples = {0}; samples[0] < SAMPLES; ) {
            long before = samples[0];
            crew.round(STEPS_IN_A_ROUND);
            samples[0] = (System.nanoTime() - start) * SAMPLES / nanos;
            MPI.COMM_WORLD.bcast(samples, 1, MPI.LONG, 0);
            if (samples[0] > before) {
                growth.sample();
                MPI.COMM_WORLD.barrier();
            }
        }
        System.out.println(
                "rank " + rank + ": " + growth + (growth.leaks().isEmpty() ? "" : "; GROWTH of " + growth.leaks()));
        long[] totals = {crew.steps(), crew.bytesChecked(), growth.leaks().size()};
        MPI.COMM_WORLD.allReduce(totals, totals.length, MPI.LONG, MPI.SUM);
        crew.free();
        MPI.Finalize();
        if (rank == 0) {
            System.out.println("seed " + seed + ": " + totals[0] + " steps, " + (totals[1] >> 20)
                    + " MiB checked, no wrong byte, no hang, " + (totals[2] == 0 ? "no growth" : "but GROWTH"));
            System.exit(totals[2] == 0 ? 0 : 1);
        }
    }
}
