package io.verbena.bench;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Collects the times that {@code AlgorithmRace} prints, and makes a rules file of the winners. */
final class RulesWriter {
    /** The collectives that can be tuned, with their IDs in a rules file. */
    static final Map<String, Integer> IDS = Map.of(
            "allgather",
            0,
            "allreduce",
            2,
            "alltoall",
            3,
            "barrier",
            6,
            "bcast",
            7,
            "gather",
            9,
            "reduce",
            11,
            "reduce_scatter_block",
            13,
            "scan",
            14,
            "scatter",
            15);

    private static final Pattern TIME = Pattern.compile("time (\\w+) (\\d+) (\\d+) (\\d+) (\\d+) (\\S+)$");
    private static final Choice DEFAULT = new Choice(0, 0);

    /** An algorithm must take at most this share of the default's time, or noise would fill the file. */
    private static final double MARGIN = 0.9;

    /** By collective and then by communicator size. */
    private final Map<String, Map<Integer, Table>> tables = new TreeMap<>();

    private record Choice(int algorithm, int segment) {}

    /** Each choice's best time, by message size. */
    private record Table(Map<Long, Map<Choice, Double>> times) {}

    /** Takes a line of the job's output. If it is the first for a collective and communicator size, names them. */
    Optional<String> add(String line) {
        Matcher time = TIME.matcher(line);
        if (!time.find()) {
            return Optional.empty();
        }
        Table table = tables.computeIfAbsent(time.group(1), _ -> new TreeMap<>())
                .computeIfAbsent(Integer.valueOf(time.group(2)), _ -> new Table(new TreeMap<>()));
        boolean first = table.times.isEmpty();
        table.times
                .computeIfAbsent(Long.valueOf(time.group(3)), _ -> new HashMap<>())
                .merge(
                        new Choice(Integer.parseInt(time.group(4)), Integer.parseInt(time.group(5))),
                        Double.valueOf(time.group(6)),
                        Math::min);
        return first ? Optional.of(time.group(1) + " on " + time.group(2) + " ranks") : Optional.empty();
    }

    String text() {
        List<String> lines = new ArrayList<>();
        lines.add("# Written by bench/tune. A rule is: bytes, algorithm (0 leaves the default), fanout, segment size.");
        lines.add(tables.size() + " # collectives");
        tables.forEach((collective, sizes) -> {
            lines.add("");
            lines.add(IDS.get(collective) + " " + sizes.size() + " # " + collective + ", and its communicator sizes");
            sizes.forEach((ranks, table) -> {
                List<String> rules = rules(table);
                lines.add("  " + ranks + " " + rules.size() + " # ranks, and rules");
                lines.addAll(rules);
            });
        });
        return String.join("\n", lines) + "\n";
    }

    /** A winner takes over at the geometric mean of its size and the one before. */
    private static List<String> rules(Table table) {
        List<String> rules = new ArrayList<>();
        Choice standing = null;
        long previous = 0;
        for (Map.Entry<Long, Map<Choice, Double>> size : table.times.entrySet()) {
            Map.Entry<Choice, Double> best = Collections.min(size.getValue().entrySet(), Map.Entry.comparingByValue());
            double usual = Objects.requireNonNull(size.getValue().get(DEFAULT));
            Choice winner = best.getValue() <= MARGIN * usual ? best.getKey() : DEFAULT;
            if (!winner.equals(standing)) {
                String gain = winner.equals(DEFAULT)
                        ? ""
                        : String.format(
                                Locale.ROOT,
                                " # %.2f of the default's time at %d bytes",
                                best.getValue() / usual,
                                size.getKey());
                rules.add("    " + (long) Math.sqrt((double) previous * size.getKey()) + " " + winner.algorithm + " 0 "
                        + winner.segment + gain);
            }
            standing = winner;
            previous = size.getKey();
        }
        return rules;
    }
}
