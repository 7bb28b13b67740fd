package io.verbena.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * The samples of one suite. A hypervisor may move the ranks' cores onto and off a shared cache, which changes every
 * contestant's times severalfold. If it did, a row compares only samples that were taken at the same distance.
 */
final class Rounds {
    /** Cores are far if a cache line takes this many times as long as it did at best. */
    private static final double FAR_FACTOR = 2.5;
    /** One lucky reading below this must not make ordinary near cores count as far. */
    private static final double NEAR_HOP_SECONDS = 50e-9;

    private final Suite suite;
    private final Map<Cell, List<Sample>> samples = new HashMap<>();

    private record Cell(Contestant contestant, Row row) {}

    Rounds(Suite suite) {
        this.suite = suite;
    }

    /** The contestants take turns at each job, so that they meet the machine in the same state as far as can be. */
    static Results run(Jobs jobs, Suite suite, int rounds, int spareRounds) throws IOException, InterruptedException {
        Rounds taken = new Rounds(suite);
        List<List<Row>> batches = suite.workload().hasOneJobForAllRows()
                ? List.of(suite.rows())
                : suite.rows().stream().map(List::of).toList();
        for (List<Row> rows : batches) {
            for (int round = 0;
                    round < rounds || (round < rounds + spareRounds && taken.hasGap(rows.getFirst()));
                    round++) {
                for (Contestant contestant : suite.contestants()) {
                    List<Sample> turn = jobs.time(suite, contestant, rows);
                    for (int i = 0; i < rows.size(); i++) {
                        taken.add(contestant, rows.get(i), turn.get(i));
                    }
                }
            }
        }
        return taken.results();
    }

    void add(Contestant contestant, Row row, Sample sample) {
        samples.computeIfAbsent(new Cell(contestant, row), _ -> new ArrayList<>())
                .add(sample);
    }

    /** Whether there is no distance at which every contestant has a sample of this row. */
    boolean hasGap(Row row) {
        return compare(row).cores() == Comparison.Cores.MIXED;
    }

    Results results() {
        return new Results(suite, suite.rows().stream().map(this::compare).toList());
    }

    /** Takes the distance at which the contestant with the fewest samples has the most, whoever is ahead there. */
    private Comparison compare(Row row) {
        double border = FAR_FACTOR
                * samples.values().stream()
                        .flatMap(List::stream)
                        .mapToDouble(Sample::leastHop)
                        .filter(hop -> hop > 0)
                        .map(hop -> Math.max(hop, NEAR_HOP_SECONDS))
                        .min()
                        .orElse(0);
        Comparison near = select(row, Comparison.Cores.NEAR, sample -> sample.greatestHop() <= border);
        Comparison far = select(row, Comparison.Cores.FAR, sample -> sample.leastHop() > border);
        Comparison fuller = far.fewestRounds() > near.fewestRounds() ? far : near;
        return fuller.fewestRounds() > 0 ? fuller : select(row, Comparison.Cores.MIXED, _ -> true);
    }

    private Comparison select(Row row, Comparison.Cores cores, Predicate<Sample> counts) {
        Map<Contestant, List<Double>> seconds = new HashMap<>();
        for (Contestant contestant : suite.contestants()) {
            seconds.put(
                    contestant,
                    samples.getOrDefault(new Cell(contestant, row), List.of()).stream()
                            .filter(counts)
                            .map(Sample::seconds)
                            .sorted()
                            .toList());
        }
        return new Comparison(row, cores, suite.peers(), seconds);
    }
}
