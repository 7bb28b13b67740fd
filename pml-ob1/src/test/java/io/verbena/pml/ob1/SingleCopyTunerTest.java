package io.verbena.pml.ob1;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class SingleCopyTunerTest {
    private static final int MESSAGES = 100_000;

    private final Random random = new Random(5);
    private final SingleCopyTuner choice = new SingleCopyTuner(false);
    private long now;

    /** The time that so many messages take, over the time if all took the quicker way. Some are held up by chance. */
    private double costOf(long singleNanos, long fragmentNanos) {
        long total = 0;
        for (int i = 0; i < MESSAGES; i++) {
            boolean single = choice.isSingle();
            long nanos = single ? singleNanos : fragmentNanos;
            total += nanos;
            // A single copy looks the quicker, but the program then waits for its data.
            now += random.nextInt(20) == 0 ? 100 * nanos : nanos;
            choice.took(single, 65_536, now - (single ? 1000 : 5000), now);
        }
        return (double) total / MESSAGES / Math.min(singleNanos, fragmentNanos);
    }

    @Test
    void soonUndoesAChoiceMadeWhileTheRanksWereHeldUp() {
        int slow = 0;
        for (int i = 0; i < 5000; i++) {
            boolean single = choice.isSingle();
            slow += single ? 1 : 0;
            long nanos = i < 4 ? 1_000_000 : single ? 6000 : 2000;
            now += nanos;
            choice.took(single, 65_536, now - nanos, now);
        }
        assertThat(slow).isLessThan(100);
    }

    @Test
    void findsTheQuickerWayAndFollowsWhenThatChanges() {
        assertThat(costOf(9_000, 45_000)).isLessThan(1.03);
        assertThat(costOf(30_000, 20_000)).isLessThan(1.03);
        assertThat(costOf(10_000, 20_000)).isLessThan(1.03);
    }
}
