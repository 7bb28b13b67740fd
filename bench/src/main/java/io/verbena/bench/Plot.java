package io.verbena.bench;

import java.math.BigDecimal;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.stream.Collectors;

/** Draws one figure against message size as SVG, with both axes logarithmic. A size that was compared on far cores has hollow points. */
final class Plot {
    private static final int LEFT = 80;
    private static final int RIGHT = 740;
    private static final int TOP = 50;
    private static final int BOTTOM = 380;
    private static final List<String> COLOURS = List.of("#6a2c91", "#c77dd9", "#d9771c", "#2a7fb8", "#3d9970");

    private final Suite suite;
    private final List<Comparison> rows;
    private final Figure figure;
    private final StringBuilder svg = new StringBuilder();
    private final double lowest;
    private final double highest;

    private interface Figure {
        double of(long bytes, double seconds);
    }

    private Plot(Results results, Figure figure) {
        this.figure = figure;
        suite = results.suite();
        rows = results.rows().stream().filter(row -> size(row) > 0).toList();
        DoubleSummaryStatistics range = suite.contestants().stream()
                .flatMap(contestant -> rows.stream().map(row -> value(contestant, row)))
                .mapToDouble(Math::log10)
                .filter(Double::isFinite)
                .summaryStatistics();
        lowest = Math.floor(range.getMin());
        highest = Math.floor(range.getMax()) + 1;
    }

    static String latency(Results results) {
        return new Plot(results, (bytes, seconds) -> seconds)
                .draw("Ping-pong latency, one way (lower is better)", Results::timeText);
    }

    static String bandwidth(Results results) {
        return new Plot(results, (bytes, seconds) -> bytes / seconds / 1e9)
                .draw(
                        "Ping-pong bandwidth (higher is better)",
                        value -> BigDecimal.valueOf(value).stripTrailingZeros().toPlainString() + " GB/s");
    }

    private String draw(String title, DoubleFunction<String> label) {
        svg.append(
                "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 780 450' font-family='sans-serif' font-size='12'>\n");
        svg.append("<rect width='780' height='450' fill='white'/>\n");
        svg.append("<text x='" + LEFT + "' y='28' font-size='16'>" + title + "</text>\n");
        if (!rows.stream().allMatch(Plot::isNear)) {
            text(RIGHT, 28, "end", "black", "hollow points: far cores");
        }
        for (int power = (int) lowest; power <= highest; power++) {
            double value = BigDecimal.ONE.scaleByPowerOfTen(power).doubleValue();
            svg.append("<path d='M" + LEFT + " " + y(value) + "H" + RIGHT + "' stroke='#ddd'/>\n");
            text(LEFT - 8, y(value) + 4, "end", "black", label.apply(value));
        }
        for (long bytes = size(rows.getFirst()); bytes <= size(rows.getLast()); bytes *= 4) {
            text(x(bytes), BOTTOM + 20, "middle", "black", Row.sizeText(bytes));
        }
        List<Contestant> contestants = suite.contestants();
        for (int i = 0; i < contestants.size(); i++) {
            line(contestants.get(i), i);
        }
        return svg.append("</svg>\n").toString();
    }

    private void line(Contestant contestant, int index) {
        String colour = COLOURS.get(index % COLOURS.size());
        String points = rows.stream()
                .map(row -> x(size(row)) + "," + y(value(contestant, row)))
                .collect(Collectors.joining(" "));
        svg.append("<polyline fill='none' stroke='" + colour + "' stroke-width='" + (contestant.isOurs() ? 3 : 1.5)
                + "' points='" + points + "'/>\n");
        for (Comparison row : rows) {
            svg.append("<circle r='3' cx='" + x(size(row)) + "' cy='" + y(value(contestant, row)) + "' stroke='"
                    + colour + "' fill='" + (isNear(row) ? colour : "white") + "'/>\n");
        }
        text(
                LEFT + 145L * index,
                BOTTOM + 50,
                "start",
                colour,
                (contestant.isOurs() ? "Verbena, " : "") + contestant.name());
    }

    private void text(long x, long y, String anchor, String colour, String text) {
        svg.append("<text x='" + x + "' y='" + y + "' text-anchor='" + anchor + "' fill='" + colour + "'>" + text
                + "</text>\n");
    }

    private static boolean isNear(Comparison row) {
        return row.cores() == Comparison.Cores.NEAR;
    }

    private static long size(Comparison row) {
        return row.row().size();
    }

    private double value(Contestant contestant, Comparison row) {
        return figure.of(size(row), row.median(contestant));
    }

    private long x(long bytes) {
        double first = Math.log((double) size(rows.getFirst()));
        return Math.round(LEFT
                + (RIGHT - LEFT)
                        * (Math.log((double) bytes) - first)
                        / (Math.log((double) size(rows.getLast())) - first));
    }

    private long y(double value) {
        return Math.round(BOTTOM - (BOTTOM - TOP) * (Math.log10(value) - lowest) / (highest - lowest));
    }
}
