package io.verbena.bench.network;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a rank tells the command, as one line of its standard output. */
record RankLine(int rank, String word, String text) {
    private static final Pattern FORM = Pattern.compile("verbena-check (\\d{1,9}) (\\w+) (.*)");

    /** In a rank. */
    static void print(String word, String text) {
        System.out.println("verbena-check " + System.getenv("OMPI_COMM_WORLD_RANK") + " " + word + " "
                + text.replaceAll("\\R\\s*", " "));
    }

    /** Null for any other line. */
    static @Nullable RankLine parse(String line) {
        Matcher match = FORM.matcher(line);
        return match.find() ? new RankLine(Integer.parseInt(match.group(1)), match.group(2), match.group(3)) : null;
    }
}
