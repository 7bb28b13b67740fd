package io.verbena.bench.typed;

import io.verbena.Reduction;
import io.verbena.World;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** A solver's first steps, with no warm-up: a halo of 64 doubles each way, and a sum. The argument is {@code typed} or {@code peer}. */
public final class FirstSteps {
    private static final int HALO = 64;
    private static final int[] MARKS = {1000, 10_000, 100_000, 1_000_000};

    private final double[] out = new double[HALO];
    private final double[] in = new double[HALO];
    private final double[] sum = new double[1];
    private final long[] nanos = new long[MARKS.length];

    private FirstSteps() {}

    public static void main(String[] arguments) throws MPIException {
        FirstSteps job = new FirstSteps();
        int rank = arguments[0].equals("typed") ? job.typed() : job.plain(arguments);
        for (int i = 0; i < MARKS.length; i++) {
            Laps.report(rank, MARKS[i] + "/" + arguments[0], job.nanos[i] / 1e9 / MARKS[i]);
        }
    }

    private int typed() {
        try (World world = World.join()) {
            int peer = 1 - world.rank();
            world.barrier();
            long start = System.nanoTime();
            for (int step = 1, mark = 0; mark < MARKS.length; step++) {
                out[0] = step;
                world.exchangeInto(out, peer, in, peer);
                Laps.check(world.allReduce(in[0], Reduction.SUM) == 2.0 * step);
                if (step == MARKS[mark]) {
                    nanos[mark++] = System.nanoTime() - start;
                }
            }
            return world.rank();
        }
    }

    private int plain(String[] arguments) throws MPIException {
        MPI.Init(arguments);
        Intracomm world = MPI.COMM_WORLD;
        int peer = 1 - world.getRank();
        world.barrier();
        long start = System.nanoTime();
        for (int step = 1, mark = 0; mark < MARKS.length; step++) {
            out[0] = step;
            world.sendRecv(out, HALO, MPI.DOUBLE, peer, 0, in, HALO, MPI.DOUBLE, peer, 0);
            sum[0] = in[0];
            world.allReduce(sum, 1, MPI.DOUBLE, MPI.SUM);
            Laps.check(sum[0] == 2.0 * step);
            if (step == MARKS[mark]) {
                nanos[mark++] = System.nanoTime() - start;
            }
        }
        MPI.Finalize();
        return 1 - peer;
    }
}
