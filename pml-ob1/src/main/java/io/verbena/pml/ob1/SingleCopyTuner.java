package io.verbena.pml.ob1;

/**
 * Chooses between fragments and a single copy, for one peer's messages of about one size, by timing both. Which is
 * quicker depends on how far apart the two cores are and on whether the data has just been written, by up to five times.
 */
final class SingleCopyTuner {
    /** The first messages after a change of way find the caches set for the other, so a trial is the best of a few. */
    private static final int TRIAL = 4;

    /** Trials of the slower way take about one part in this many of the time. */
    private static final int THRIFT = 100;

    private static final int LONGEST_RUN = 10_000;

    private boolean single;
    private boolean onTrial;
    private int left = TRIAL;

    /** Nanoseconds a byte: the least in this run's last few messages, and in the run before. */
    private double best = Double.MAX_VALUE;

    private double bestBefore;
    private long lastEnd;

    SingleCopyTuner(boolean singleAtFirst) {
        single = singleAtFirst;
    }

    /** Whether the next message is to go by a single copy. */
    boolean isSingle() {
        return single;
    }

    /**
     * Counts a message that has arrived whole. What counts is the time since the one before, since the way of copying also
     * decides in whose cache the program finds its data.
     */
    void took(boolean bySingleCopy, long bytes, long start, long end) {
        long nanos = end - (lastEnd == 0 || start - lastEnd < 0 ? start : lastEnd);
        lastEnd = end;
        if (bySingleCopy != single) {
            return;
        }
        if (left <= TRIAL) {
            best = Math.min(best, (double) Math.max(1, nanos) / bytes);
        }
        if (--left > 0) {
            return;
        }
        if (onTrial) {
            single ^= best > bestBefore;
            // A way that has just won has the shortest run, since the other may only have been held up.
            left = (int) Math.clamp(THRIFT * TRIAL * (best / bestBefore - 1), 16.0 * TRIAL, LONGEST_RUN);
        } else {
            single = !single;
            left = TRIAL;
        }
        onTrial = !onTrial;
        bestBefore = best;
        best = Double.MAX_VALUE;
    }
}
