package io.verbena.pml.ucx;

import io.verbena.platform.jit.Hot;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Estimates how much of what was sent to one peer lies there unreceived, which UCX neither bounds nor tells.
 *
 * <p>Once in every so many bytes a send is a <em>sample</em>: it is copied and sent in synchronous mode, in the
 * background, so we hear when it is received. Each sample that is still out stands for that many bytes.
 */
final class UcxFlowControl {
    private static final int SAMPLES_AT_LIMIT = 64;
    /** About what UCX spends on an unexpected message, besides its bytes. */
    private static final int OVERHEAD = 256;

    private final long interval;
    private long untilSample;
    private int samplesOut;

    /** A limit of 0 is none. */
    UcxFlowControl(long limit) {
        interval = limit == 0 ? Long.MAX_VALUE / 2 : Math.ceilDiv(limit, SAMPLES_AT_LIMIT);
        untilSample = interval;
    }

    /** Counts a send, unless it is to be a sample, which this then tells. */
    @Hot
    boolean isSampleDue(long size) {
        if (untilSample <= size + OVERHEAD) {
            return true;
        }
        untilSample -= size + OVERHEAD;
        return false;
    }

    void sampleSent() {
        // A fixed interval could fall on the same message of a loop every time.
        untilSample = interval / 2 + ThreadLocalRandom.current().nextLong(interval);
        samplesOut++;
    }

    void sampleReceived() {
        samplesOut--;
    }

    boolean isOverLimit() {
        return samplesOut >= SAMPLES_AT_LIMIT;
    }

    /** Stays over the limit for good, which keeps sends off the short path at no cost to it. */
    void shut() {
        samplesOut = Integer.MAX_VALUE / 2;
    }
}
