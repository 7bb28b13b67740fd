package io.verbena.launcher.report;

import java.util.List;
import java.util.StringJoiner;

/** Writes lists of ranks shortly. */
final class RankRanges {
    private static final int MOST_PIECES = 24;

    private RankRanges() {}

    /** Such as "rank 3" or "ranks 0-2,5". Takes ranks in rising order. */
    static String of(List<Integer> ranks) {
        StringJoiner text = new StringJoiner(",", ranks.size() == 1 ? "rank " : "ranks ", "");
        int start = 0;
        for (int pieces = 0; start < ranks.size() && pieces < MOST_PIECES; pieces++) {
            int end = start;
            while (end + 1 < ranks.size() && ranks.get(end + 1) == ranks.get(end) + 1) {
                end++;
            }
            text.add(ranks.get(start) + (end == start ? "" : "-" + ranks.get(end)));
            start = end + 1;
        }
        return text + (start < ranks.size() ? " and " + (ranks.size() - start) + " more" : "");
    }
}
