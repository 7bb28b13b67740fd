package io.verbena.bench.kernel;

import java.util.Arrays;
import mpi.Comm;
import mpi.MPI;
import mpi.MPIException;

/** Sorts random keys across the ranks: samples choose splitters, allToAllv deals the keys out, and each rank sorts its own. */
final class SampleSort implements Kernel {
    private static final int SAMPLES = 64;
    private static final int DIGIT_BITS = 11;
    private static final int DIGIT_MASK = (1 << DIGIT_BITS) - 1;

    private final Comm world = MPI.COMM_WORLD;
    private final int ranks;
    private final int[] keys;
    private final int[] grouped;
    private final int[] mine;
    private final int[] spare;
    private int received;

    SampleSort(int count) throws MPIException {
        ranks = world.getSize();
        keys = new int[count];
        grouped = new int[count];
        mine = new int[2 * count];
        spare = new int[2 * count];
        long state = world.getRank() + 1L;
        for (int i = 0; i < count; i++) {
            state = state * 6364136223846793005L + 1442695040888963407L;
            keys[i] = (int) (state >>> 33);
        }
    }

    @Override
    public double run(long repeats) throws MPIException {
        for (long i = 0; i < repeats; i++) {
            sort();
        }
        return (double) repeats;
    }

    /** Each rank's order has been checked already. No key may be lost or changed. */
    @Override
    public void check() throws MPIException {
        long[] surplus = {
            Arrays.stream(spare, 0, received).asLongStream().sum()
                    - Arrays.stream(keys).asLongStream().sum()
        };
        world.allReduce(surplus, 1, MPI.LONG, MPI.SUM);
        Values.require(surplus[0] == 0, 0);
        Arrays.fill(mine, 0);
    }

    private void sort() throws MPIException {
        int[] splitters = splitters();
        int[] sending = countByOwner(splitters);
        int[] receiving = new int[ranks];
        world.allToAll(sending, 1, MPI.INT, receiving, 1, MPI.INT);
        int[] sendStarts = startsOf(sending);
        int[] receiveStarts = startsOf(receiving);
        groupByOwner(splitters, sendStarts.clone());
        world.allToAllv(grouped, sending, sendStarts, MPI.INT, mine, receiving, receiveStarts, MPI.INT);
        received = receiveStarts[ranks - 1] + receiving[ranks - 1];
        radixSort(mine, spare, received);
        checkSorted(received);
    }

    private int[] splitters() throws MPIException {
        int[] samples = new int[SAMPLES * ranks];
        int[] sorted = new int[samples.length];
        world.allGather(keys, SAMPLES, MPI.INT, samples, SAMPLES, MPI.INT);
        radixSort(samples, sorted, samples.length);
        int[] splitters = new int[ranks - 1];
        Arrays.setAll(splitters, i -> sorted[(i + 1) * SAMPLES]);
        return splitters;
    }

    private int[] countByOwner(int[] splitters) {
        int[] counts = new int[ranks];
        for (int key : keys) {
            counts[owner(key, splitters)]++;
        }
        return counts;
    }

    private void groupByOwner(int[] splitters, int[] ends) {
        for (int key : keys) {
            grouped[ends[owner(key, splitters)]++] = key;
        }
    }

    private static int owner(int key, int[] splitters) {
        int passed = 0;
        for (int splitter : splitters) {
            passed += (splitter - key) >>> 31;
        }
        return passed;
    }

    private static int[] startsOf(int[] counts) {
        int[] starts = new int[counts.length];
        for (int i = 1; i < counts.length; i++) {
            starts[i] = starts[i - 1] + counts[i - 1];
        }
        return starts;
    }

    /** Sorts by three digits, which leaves the result in {@code to}. */
    private static void radixSort(int[] from, int[] to, int length) {
        sortByDigit(from, to, length, 0);
        sortByDigit(to, from, length, DIGIT_BITS);
        sortByDigit(from, to, length, 2 * DIGIT_BITS);
    }

    private static void sortByDigit(int[] from, int[] to, int length, int shift) {
        int[] counts = new int[DIGIT_MASK + 1];
        for (int i = 0; i < length; i++) {
            counts[(from[i] >> shift) & DIGIT_MASK]++;
        }
        int[] starts = startsOf(counts);
        for (int i = 0; i < length; i++) {
            to[starts[(from[i] >> shift) & DIGIT_MASK]++] = from[i];
        }
    }

    private void checkSorted(int length) {
        for (int i = 1; i < length; i++) {
            if (spare[i - 1] > spare[i]) {
                throw new IllegalStateException("the keys are out of order at " + i);
            }
        }
    }
}
