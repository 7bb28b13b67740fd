package io.verbena.bench.cold;

import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/**
 * One rank of a cold program; {@code bench/c/cold.c} has the twins. Arguments: the program and its steps. Rank 0 prints
 * {@code cold N SECONDS}, the mean time a step over the first N, for each power of ten from 1,000.
 */
public abstract class ColdJob {
    final Intracomm world = MPI.COMM_WORLD;
    final int rank;
    final int size;
    final int left;
    final int right;

    ColdJob() throws MPIException {
        rank = world.getRank();
        size = world.getSize();
        left = (rank + size - 1) % size;
        right = (rank + 1) % size;
    }

    /** Communicates, and returns whether all that arrived was right. */
    abstract boolean step(int step) throws MPIException;

    public static void main(String[] arguments) throws MPIException {
        MPI.Init(arguments);
        switch (arguments[0]) {
            case "nothing" -> {}
            case "sweep" -> SizeSweep.run();
            default -> create(arguments[0]).time(Integer.parseInt(arguments[1]));
        }
        MPI.Finalize();
    }

    private static ColdJob create(String name) throws MPIException {
        return switch (name) {
            case "solver" -> new Solver();
            case "halo" -> new Halo();
            case "columns" -> new Columns();
            case "farm" -> new Farm();
            case "collectives" -> new Collectives();
            default -> throw new IllegalArgumentException("there is no program " + name);
        };
    }

    private void time(int steps) throws MPIException {
        long[] elapsed = new long[10];
        int marks = 0;
        world.barrier();
        long start = System.nanoTime();
        for (int step = 1, mark = 1000; step <= steps; step++) {
            if (!step(step)) {
                world.abort(3);
            }
            if (step == mark) {
                elapsed[marks++] = System.nanoTime() - start;
                mark *= 10;
            }
        }
        for (int i = 0, mark = 1000; rank == 0 && i < marks; i++, mark *= 10) {
            report(mark, elapsed[i] / 1e9 / mark);
        }
    }

    static void report(int key, double seconds) {
        System.out.println("cold " + key + " " + seconds);
    }
}
