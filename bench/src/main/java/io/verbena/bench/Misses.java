package io.verbena.bench;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/** The table of the rows whose median round misses its target. */
final class Misses {
    static final String NAME = "misses";

    private Misses() {}

    static String table(List<Results> all) {
        StringBuilder table = new StringBuilder("| Where | Row | Our time over C's | Target |\n|---|---|---|--:|\n");
        for (Results results : all) {
            List<Contestant> ours = results.suite().ours();
            if (results.suite().name().equals(ReductionSuite.NAME)) {
                ours.forEach(contestant -> table.append(summary(results, contestant)));
                continue;
            }
            for (Comparison row : results.rows()) {
                String ratios = ours.stream()
                        .filter(row::misses)
                        .map(contestant -> contestant.name() + " " + Results.ratioText(row, contestant))
                        .collect(Collectors.joining(", "));
                table.append(ratios.isEmpty() ? "" : line(results, row.label(), ratios, row));
            }
        }
        return table.toString();
    }

    /** One line for a suite with too many rows to list. */
    private static String summary(Results results, Contestant ours) {
        List<Comparison> missed =
                results.rows().stream().filter(row -> row.misses(ours)).toList();
        return missed.stream()
                .max(Comparator.comparingDouble(row -> row.ratio(ours)))
                .map(worst -> line(
                        results,
                        missed.size() + " of " + results.rows().size() + ", at worst " + worst.label(),
                        ours.name() + " " + Results.ratioText(worst, ours),
                        worst))
                .orElse("");
    }

    private static String line(Results results, String label, String ratios, Comparison row) {
        return "| " + results.suite().title() + " | " + label + " | " + ratios + " | "
                + row.row().target() + " |\n";
    }
}
