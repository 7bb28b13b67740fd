package io.verbena.bench;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;

/** What was measured for each row of a suite. */
record Results(Suite suite, List<Comparison> rows) {
    /** The table, in Markdown. */
    String table() {
        List<Contestant> columns = suite.contestants();
        boolean targets = rows.stream().anyMatch(row -> row.row().target() > 0);
        StringBuilder table = new StringBuilder("| " + suite.title());
        columns.forEach(contestant -> table.append(" | ").append(contestant.name()));
        table.append(targets ? " | target |\n|---|--:" : " |\n|---")
                .append("|--:".repeat(columns.size()))
                .append("|\n");
        for (Comparison row : rows) {
            table.append("| ").append(row.label());
            for (Contestant contestant : columns) {
                boolean compared =
                        suite.ours().contains(contestant) && !suite.peers().isEmpty();
                table.append(" | ")
                        .append(timeText(row.median(contestant)))
                        .append(compared ? ", " + ratioText(row, contestant) : "");
            }
            table.append(targets ? " | " + (row.row().target() > 0 ? row.row().target() : "") : "")
                    .append(" |\n");
        }
        return table.toString();
    }

    /** The median round, and the worst in brackets if there was more than one. */
    static String ratioText(Comparison row, Contestant ours) {
        boolean several = row.seconds().getOrDefault(ours, List.of()).size() > 1;
        return String.format(Locale.ROOT, "**%.2f×**", row.ratio(ours))
                + (several ? String.format(Locale.ROOT, " (%.2f×)", row.worstRatio(ours)) : "");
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
