package io.verbena.bench;

import java.math.BigDecimal;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Draws one figure against message size as SVG, with both axes logarithmic. Lines for far cores are dashed. */
final class Plot {
    private static final int LEFT = 80;
    private static final int RIGHT = 740;
    private static final int TOP = 50;
    private static final int BOTTOM = 380;
    private static final List<String> COLOURS = List.of("#6a2c91", "#c77dd9", "#d9771c", "#2a7fb8", "#3d9970");

    private final Suite suite;
    private final List<Results> tables;
    private final List<Integer> rows;
    private final Figure figure;
    private final StringBuilder svg = new StringBuilder();
    private final double lowest;
    private final double highest;

    private interface Figure {
        double of(long bytes, double seconds);
    }

    private Plot(List<Results> tables, Figure figure) {
        this.tables = tables;
        this.figure = figure;
        suite = tables.getFirst().suite();
        rows = IntStream.range(0, suite.rows().size())
                .filter(row -> size(row) > 0)
                .boxed()
                .toList();
        DoubleSummaryStatistics range = tables.stream()
                .flatMap(results -> suite.contestants().stream()
                        .flatMap(contestant -> rows.stream().map(row -> value(results, contestant, row))))
                .mapToDouble(Math::log10)
                .filter(Double::isFinite)
                .summaryStatistics();
        lowest = Math.floor(range.getMin());
        highest = Math.floor(range.getMax()) + 1;
    }

    static String latency(List<Results> tables) {
        return new Plot(tables, (bytes, seconds) -> seconds)
                .draw("Ping-pong latency, one way (lower is better)", Results::timeText);
    }

    static String bandwidth(List<Results> tables) {
        return new Plot(tables, (bytes, seconds) -> bytes / seconds / 1e9)
                .draw(
                        "Ping-pong bandwidth (higher is better)",
                        value -> BigDecimal.valueOf(value).stripTrailingZeros().toPlainString() + " GB/s");
    }

    private String draw(String title, DoubleFunction<String> label) {
        svg.append(
                "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 780 450' font-family='sans-serif' font-size='12'>\n");
        svg.append("<rect width='780' height='450' fill='white'/>\n");
        svg.append("<text x='" + LEFT + "' y='28' font-size='16'>" + title + "</text>\n");
        if (tables.size() > 1) {
            text(RIGHT, 28, "end", "black", "solid: near cores; dashed: far cores");
        }
        for (int power = (int) lowest; power <= highest; power++) {
            double value = BigDecimal.ONE.scaleByPowerOfTen(power).doubleValue();
            svg.append("<path d='M" + LEFT + " " + y(value) + "H" + RIGHT + "' stroke='#ddd'/>\n");
            text(LEFT - 8, y(value) + 4, "end", "black", label.apply(value));
        }
        for (long bytes = 16; bytes <= size(rows.getLast()); bytes *= 4) {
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
        for (Results results : tables) {
            String points = rows.stream()
                    .filter(row -> !Double.isNaN(results.seconds(contestant, row)))
                    .map(row -> x(size(row)) + "," + y(value(results, contestant, row)))
                    .collect(Collectors.joining(" "));
            svg.append("<polyline fill='none' stroke='" + colour + "' stroke-width='" + (contestant.isOurs() ? 3 : 1.5)
                    + (results.equals(tables.getFirst()) ? "" : "' stroke-dasharray='5 4") + "' points='" + points
                    + "'/>\n");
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

    private long size(int row) {
        return suite.rows().get(row).size();
    }

    private double value(Results results, Contestant contestant, int row) {
        return figure.of(size(row), results.seconds(contestant, row));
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
