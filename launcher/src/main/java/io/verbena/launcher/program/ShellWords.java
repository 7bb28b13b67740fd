package io.verbena.launcher.program;

import io.verbena.mca.UserFile;
import io.verbena.mca.VerbenaException;
import java.util.ArrayList;
import java.util.List;

/** Splits a line into words, and quotes a word, as a shell would. Nothing is ever expanded. */
public final class ShellWords {
    private ShellWords() {}

    /**
     * Splits at white space, minding quotes and backslashes. A word that starts with {@code #} begins a comment.
     *
     * @param where the line's origin, for the error
     */
    public static List<String> split(String line, String where) {
        return split(line, where, /* appfile= */ false);
    }

    /**
     * In an {@code appfile}, so does {@code //} at the start of the line or as a word of its own, and what {@link
     * UserFile#flawAt} finds is an error.
     */
    public static List<String> split(String line, String where, boolean appfile) {
        List<String> words = new ArrayList<>();
        StringBuilder word = null;
        char quote = 0;
        for (int i = 0; i < line.length(); i++) {
            char c = line.charAt(i);
            if (quote == 0 && isSpace(c)) {
                if (word != null) {
                    words.add(word.toString());
                }
                word = null;
                continue;
            }
            boolean slashes = appfile
                    && line.startsWith("//", i)
                    && (words.isEmpty() || i + 2 == line.length() || isSpace(line.charAt(i + 2)));
            if (word == null && (c == '#' || slashes)) {
                break;
            }
            if (appfile) {
                check(line, i, quote != 0, where);
            }
            word = word == null ? new StringBuilder() : word;
            boolean escapes = c == '\\'
                    && i + 1 < line.length()
                    && (quote == 0 || (quote == '"' && "\"\\$`".indexOf(line.charAt(i + 1)) >= 0));
            if (escapes) {
                word.append(line.charAt(++i));
                if (appfile) {
                    check(line, i, true, where);
                }
            } else if (quote == 0 && (c == '"' || c == '\'')) {
                quote = c;
            } else if (quote != 0 && c == quote) {
                quote = 0;
            } else {
                word.append(c);
            }
        }
        if (quote != 0) {
            throw new VerbenaException(
                    where + ": a " + quote + " is never closed.", "Close it, or write \\" + quote + ".");
        }
        if (word != null) {
            words.add(word.toString());
        }
        return words;
    }

    private static void check(String line, int at, boolean quoted, String where) {
        VerbenaException flaw = UserFile.flawAt(line, at, quoted);
        if (flaw != null) {
            throw new VerbenaException(where + ": " + flaw.what(), flaw.fix());
        }
    }

    private static boolean isSpace(char c) {
        return Character.isWhitespace(c) || Character.isSpaceChar(c);
    }

    /** Returns text that a shell reads as exactly this word. */
    public static String quote(String word) {
        return "'" + word.replace("'", "'\\''") + "'";
    }
}
