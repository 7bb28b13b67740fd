package io.verbena.bench;

import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The rounds of one row that can be compared.
 *
 * @param seconds each contestant's, in ascending order
 */
record Comparison(Row row, Cores cores, List<Contestant> peers, Map<Contestant, List<Double>> seconds) {
    /** How far apart the two ranks were; see {@link Rounds}. Where that was not measured or never changed, they are near. */
    enum Cores {
        NEAR,
        FAR,
        MIXED
    }

    String label() {
        return row.label()
                + switch (cores) {
                    case NEAR -> "";
                    case FAR -> " (far cores)";
                    case MIXED -> " (near and far cores)";
                };
    }

    int fewestRounds() {
        return seconds.values().stream().mapToInt(List::size).min().orElse(0);
    }

    double median(Contestant contestant) {
        List<Double> sorted = rounds(contestant);
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }

    /** The median round over the fastest peer's, or NaN if there is no peer. */
    double ratio(Contestant ours) {
        return median(ours) / fastestPeer();
    }

    /** The slowest round over the fastest peer's median. */
    double worstRatio(Contestant ours) {
        return rounds(ours).getLast() / fastestPeer();
    }

    boolean misses(Contestant ours) {
        return row.target() > 0 && ratio(ours) > row.target();
    }

    private double fastestPeer() {
        return peers.stream().mapToDouble(this::median).min().orElse(Double.NaN);
    }

    private List<Double> rounds(Contestant contestant) {
        return Objects.requireNonNull(seconds.get(contestant));
    }
}
