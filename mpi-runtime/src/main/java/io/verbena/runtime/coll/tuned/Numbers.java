package io.verbena.runtime.coll.tuned;

import io.verbena.mca.UserFile;
import io.verbena.mca.VerbenaException;
import java.nio.file.Path;
import java.util.List;
import java.util.StringTokenizer;

/** The whole numbers of a rules file, one after another. */
final class Numbers {
    private static final String VERSION = "rule-file-version-";
    private static final int LONGEST_QUOTE = 40;

    private final Path file;
    private final List<String> lines;
    private StringTokenizer words = new StringTokenizer("");
    private int line;

    Numbers(Path file) {
        this.file = file;
        lines = UserFile.readLines(file);
    }

    long next(String expected) {
        if (!hasNext()) {
            throw wrong("the file ends where " + expected + " is due");
        }
        String word = words.nextToken();
        try {
            long number = word.regionMatches(true, 0, "0x", 0, 2)
                    ? Long.parseLong(word.substring(2), 16)
                    : Long.parseLong(word);
            if (number < 0) {
                throw wrong(expected + " cannot be " + word);
            }
            return number;
        } catch (NumberFormatException e) {
            throw wrong(expected + " must be a whole number, not " + quote(word));
        }
    }

    /** Reads the {@code rule-file-version-N} with which a file may start, and returns N. */
    int version() {
        if (!hasNext() || !lines.get(line - 1).stripLeading().startsWith(VERSION)) {
            return 1;
        }
        String version = words.nextToken().substring(VERSION.length());
        if (!version.equals("1") && !version.equals("2")) {
            throw wrong("the version must be 1 or 2, not " + quote(version));
        }
        return Integer.parseInt(version);
    }

    boolean lineGoesOn() {
        return words.hasMoreTokens();
    }

    void expectEnd() {
        if (hasNext()) {
            throw wrong(quote(words.nextToken()) + " comes after the last rule, so a count before it is too low");
        }
    }

    private boolean hasNext() {
        while (!words.hasMoreTokens() && line < lines.size()) {
            String text = lines.get(line++);
            int comment = text.indexOf('#');
            words = new StringTokenizer(comment < 0 ? text : text.substring(0, comment));
        }
        return words.hasMoreTokens();
    }

    private static String quote(String word) {
        return '"' + (word.length() > LONGEST_QUOTE ? word.substring(0, LONGEST_QUOTE) + "..." : word) + '"';
    }

    VerbenaException wrong(String problem) {
        return new VerbenaException(
                file + ", line " + Math.max(line, 1) + ": " + problem + ".",
                "Correct the rules file, whose format is in docs/tuning.md, or unset " + TunedParams.RULES_FILE.name()
                        + ".");
    }
}
