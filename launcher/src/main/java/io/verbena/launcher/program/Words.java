package io.verbena.launcher.program;

import io.verbena.mca.VerbenaException;
import java.util.ArrayList;
import java.util.List;

/** Splits a line into words, and quotes a word, as a shell would. Nothing is ever expanded. */
public final class Words {
    private Words() {}

    /**
     * Splits at white space, minding quotes and backslashes. A word that starts with {@code #} begins a comment.
     *
     * @param where the line's origin, for the error
     */
    public static List<String> split(String line, String where) {
        return split(line, where, /* slashComments= */ false);
    }

    /** With {@code slashComments}, so does {@code //} at the start of the line or as a word of its own. */
    public static List<String> split(String line, String where, boolean slashComments) {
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
            boolean slashes = slashComments
                    && line.startsWith("//", i)
                    && (words.isEmpty() || i + 2 == line.length() || isSpace(line.charAt(i + 2)));
            if (word == null && (c == '#' || slashes)) {
                break;
            }
            word = word == null ? new StringBuilder() : word;
            boolean escapes = c == '\\'
                    && i + 1 < line.length()
                    && (quote == 0 || (quote == '"' && "\"\\$`".indexOf(line.charAt(i + 1)) >= 0));
            if (escapes) {
                word.append(line.charAt(++i));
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

    private static boolean isSpace(char c) {
        return Character.isWhitespace(c) || Character.isSpaceChar(c);
    }

    /** Returns text that a shell reads as exactly this word. */
    public static String quote(String word) {
        return "'" + word.replace("'", "'\\''") + "'";
    }
}
