package io.verbena.bench.network;

import java.util.Collection;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;

/** The sizes that a route is checked with. */
final class MessageSizes {
    /** Some thresholds count a header, so the protocol changes up to so many bytes earlier. */
    private static final int[] AROUND = {-128, -64, -48, -32, -16, -8, -1, 0, 1};

    private static final int[] AROUND_LONG = {-128, 0, 1};
    private static final int LONG = 128 << 10;

    private MessageSizes() {}

    /** Either side of each threshold; and two sizes an octave, for those that UCX or a device chooses by itself. */
    static SortedSet<Integer> of(Collection<Long> thresholds, int largest) {
        SortedSet<Integer> sizes = new TreeSet<>(List.of(0, largest));
        for (long power = 1; power <= largest; power *= 2) {
            sizes.add((int) power);
            sizes.add((int) Math.min(largest, power + power / 2 + 1));
        }
        for (long threshold : thresholds) {
            for (int step : threshold > LONG ? AROUND_LONG : AROUND) {
                if (threshold > 0 && threshold + step >= 0 && threshold + step <= largest) {
                    sizes.add((int) threshold + step);
                }
            }
        }
        return sizes;
    }
}
