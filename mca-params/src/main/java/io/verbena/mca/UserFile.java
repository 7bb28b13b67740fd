package io.verbena.mca;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;

/** Reads the text files that users write: parameter files, hostfiles, rules and the like. */
public final class UserFile {
    /** The size of the largest file that {@link #readLines(Path)} reads, in bytes. */
    public static final int SIZE_LIMIT = 1 << 20;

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
}
