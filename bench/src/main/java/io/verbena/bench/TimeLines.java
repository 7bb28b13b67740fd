package io.verbena.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Reads the lines of the form {@code time KEY FIGURE} that a benchmark's job prints. */
final class TimeLines {
    private static final Pattern LINE = Pattern.compile("^time (\\S+) (\\S+)$", Pattern.MULTILINE);

    private TimeLines() {}

    static boolean areIn(String output) {
        return LINE.matcher(output).find();
    }

    /** Adds each figure to those of its key. */
    static void collect(String output, Map<String, List<Double>> figures) {
        LINE.matcher(output)
                .results()
                .forEach(found -> figures.computeIfAbsent(found.group(1), _ -> new ArrayList<>())
                        .add(Double.parseDouble(found.group(2))));
    }
}
