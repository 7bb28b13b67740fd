package io.verbena;

/** Divides elements among ranks, in order. The first ranks get one more where they do not come out even. */
final class EvenParts {
    private EvenParts() {}

    /** Where a rank's part begins; for the rank after the last, the total. */
    static long start(long total, int ranks, int rank) {
        return total / ranks * rank + Math.min(total % ranks, rank);
    }

    static long[] lengths(long total, int ranks) {
        long[] lengths = new long[ranks];
        for (int rank = 0; rank < ranks; rank++) {
            lengths[rank] = start(total, ranks, rank + 1) - start(total, ranks, rank);
        }
        return lengths;
    }
}
