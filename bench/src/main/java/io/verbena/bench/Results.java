package io.verbena.bench;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** Each contestant's time for each row of a suite, or NaN where there is none. */
final class Results {
    private final Suite suite;
    private final String title;
    private final Map<Contestant, double[]> seconds;

    Results(Suite suite, String title, Map<Contestant, double[]> seconds) {
        this.suite = suite;
        this.title = title;
        this.seconds = seconds;
    }

    Suite suite() {
        return suite;
    }

    double seconds(Contestant contestant, int row) {
        return Objects.requireNonNull(seconds.get(contestant))[row];
    }

    /** The table, in Markdown. */
    String table() {
        List<Contestant> columns = suite.contestants();
        StringBuilder table = new StringBuilder("| " + title);
        columns.forEach(contestant -> table.append(" | ").append(contestant.name()));
        table.append(" |\n|---").append("|--:".repeat(columns.size())).append("|\n");
        for (int row = 0; row < suite.rows().size(); row++) {
            table.append("| ").append(suite.rows().get(row).label());
            for (Contestant contestant : columns) {
                table.append(" | ")
                        .append(timeText(seconds(contestant, row)))
                        .append(suite.ours().contains(contestant) ? ratioText(contestant, row) : "");
            }
            table.append(" |\n");
        }
        return table.toString();
    }

    private String ratioText(Contestant ours, int row) {
        double fastest = suite.peers().stream()
                .mapToDouble(peer -> seconds(peer, row))
                .min()
                .orElse(Double.NaN);
        double ratio = seconds(ours, row) / fastest;
        if (Double.isNaN(ratio)) {
            return "";
        }
        double target = ours.target(suite.rows().get(row));
        String verdict = target == 0 ? "" : (ratio <= target ? " (meets " : " (misses ") + target + ")";
        return String.format(Locale.ROOT, ", **%.2f×**%s", ratio, verdict);
    }

    static String timeText(double seconds) {
        if (Double.isNaN(seconds)) {
            return "–";
        }
        List<String> units = List.of("s", "ms", "µs", "ns");
        BigDecimal value = BigDecimal.valueOf(seconds).round(new MathContext(3));
        int unit = 0;
        for (; value.compareTo(BigDecimal.ONE) < 0 && unit < units.size() - 1; unit++) {
            value = value.movePointRight(3);
        }
        return value.toPlainString() + " " + units.get(unit);
    }
}
