package io.verbena.bench;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The samples of one suite. A hypervisor may move the ranks' cores onto and off a shared cache, which changes every
 * contestant's times severalfold. If it did, only samples that were taken at the same distance are compared.
 */
final class Rounds {
    /** Cores are far if a cache line takes this many times as long as it did at best. */
    private static final double FAR_FACTOR = 2.5;

    private final Suite suite;
    private final Map<Contestant, List<List<Sample>>> turns = new HashMap<>();

    Rounds(Suite suite) {
        this.suite = suite;
    }

    /** Adds one turn: a sample for each row. */
    void add(Contestant contestant, List<Sample> turn) {
        turns.computeIfAbsent(contestant, first -> new ArrayList<>()).add(turn);
    }

    /** One table, or one for near cores and one for far. */
    List<Results> byDistance() {
        double border = FAR_FACTOR
                * samples()
                        .mapToDouble(Sample::leastHop)
                        .filter(hop -> hop > 0)
                        .min()
                        .orElse(0);
        Predicate<Sample> far = sample -> sample.leastHop() > border;
        if (samples().noneMatch(far)) {
            return List.of(results("", sample -> true));
        }
        return List.of(results(", near cores", sample -> sample.greatestHop() <= border), results(", far cores", far));
    }

    /** Whether some cell of this contestant's has no sample yet. */
    boolean hasGap(Contestant contestant) {
        return byDistance().stream()
                .anyMatch(results -> rows().anyMatch(row -> Double.isNaN(results.seconds(contestant, row))));
    }

    private Results results(String distance, Predicate<Sample> counts) {
        Map<Contestant, double[]> seconds = new HashMap<>();
        turns.forEach((contestant, own) -> seconds.put(
                contestant,
                rows().mapToDouble(row ->
                                median(own.stream().map(turn -> turn.get(row)).filter(counts)))
                        .toArray()));
        return new Results(suite, suite.title() + distance, seconds);
    }

    /** The lower of two middle ones, and NaN of none. */
    private static double median(Stream<Sample> samples) {
        double[] sorted = samples.mapToDouble(Sample::seconds).sorted().toArray();
        return sorted.length == 0 ? Double.NaN : sorted[(sorted.length - 1) / 2];
    }

    private IntStream rows() {
        return IntStream.range(0, suite.rows().size());
    }

    private Stream<Sample> samples() {
        return turns.values().stream().flatMap(List::stream).flatMap(List::stream);
    }
}
