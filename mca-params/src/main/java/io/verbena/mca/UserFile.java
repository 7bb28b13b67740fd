package io.verbena.mca;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the text files that users write: parameter files, hostfiles, rules and the like. */
public final class UserFile {
    /** The size of the largest file that {@link #readLines(Path)} reads, in bytes. */
    public static final int SIZE_LIMIT = 1 << 20;

    private static final String CURLED_QUOTES = "‘’‚‛“”„‟«»‹›";

    private UserFile() {}

    /**
     * Returns the lines of a UTF-8 file of at most 1 MiB, without line ends or a byte-order mark.
     *
     * @throws VerbenaException if the file is unreadable, too large or not text
     */
    public static List<String> readLines(Path file) {
        return readLines(file, SIZE_LIMIT);
    }

    /** As {@link #readLines(Path)}, for a format whose files may rightly be larger: up to a limit in bytes. */
    public static List<String> readLines(Path file, int limit) {
        try (InputStream in = new FileInputStream(file.toFile())) {
            byte[] bytes = in.readNBytes(limit);
            if (in.read() >= 0) {
                throw new VerbenaException(
                        file + " is larger than " + (limit >> 20) + " MiB, the limit for such a file.",
                        "Check that this is the file you meant, or shorten it.");
            }
            String text = new String(bytes, UTF_8);
            if (text.indexOf('\0') >= 0) {
                throw new VerbenaException(
                        file + " holds NUL bytes, so it is binary or UTF-16.", "Save it as UTF-8 text.");
            }
            // String.lines and Reader.readAllLines would start the machinery of streams in every rank.
            text = text.substring(text.startsWith("\uFEFF") ? 1 : 0)
                    .replace("\r\n", "\n")
                    .replace('\r', '\n');
            List<String> lines = List.of(text.split("\n", -1));
            return lines.getLast().isEmpty() ? lines.subList(0, lines.size() - 1) : lines;
        } catch (IOException e) {
            throw new VerbenaException("Cannot read " + e.getMessage() + ".", "Check the path and its permissions.", e);
        }
    }

    /**
     * Checks a character of a line that is no comment, for what an editor has done and its user cannot have meant.
     *
     * @param quoted whether straight quotes protect it
     * @return what is wrong, to be thrown with the file and line, or null
     */
    public static @Nullable VerbenaException flawAt(String line, int at, boolean quoted) {
        char c = line.charAt(at);
        if (c == '\uFFFD') {
            return new VerbenaException("This line is not UTF-8 text.", "Save the file as UTF-8.");
        }
        if (!quoted && c == '\\' && line.substring(at + 1).isBlank()) {
            return new VerbenaException(
                    "This line ends in a backslash, but lines cannot be continued.",
                    "Join the lines, or put the backslash in single quotes if it is meant.");
        }
        if (!quoted && CURLED_QUOTES.indexOf(c) >= 0 && !isApostrophe(line, at)) {
            return new VerbenaException(
                    "This line has a curled quote, at column " + (at + 1) + ".",
                    "Write a straight one, \" or ', or put it in straight quotes if it is meant.");
        }
        return null;
    }

    private static boolean isApostrophe(String line, int at) {
        return line.charAt(at) == '’'
                && at > 0
                && at + 1 < line.length()
                && Character.isLetterOrDigit(line.charAt(at - 1))
                && Character.isLetter(line.charAt(at + 1));
    }
}
