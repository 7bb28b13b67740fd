package io.verbena.fabric.text;

import io.verbena.fabric.model.FabricException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Reads a file of any length line by line, and words the errors that name a line. */
final class LineReader implements AutoCloseable {
    private static final int LONGEST_LINE = 4096;

    private final Path file;
    private final String fix;
    private final Reader in;
    private final char[] buffer = new char[16 * LONGEST_LINE];
    private int start;
    private int end;
    private int number;

    /** Opens a file; {@code fix} tells how to get a sound one. */
    LineReader(Path file, String fix) throws IOException {
        this.file = file;
        this.fix = fix;
        in = new InputStreamReader(new FileInputStream(file.toFile()), StandardCharsets.UTF_8);
    }

    /** Returns the next line that is neither blank nor a comment, stripped; null at the end. */
    @Nullable
    String next() throws IOException {
        for (String line = read(); line != null; line = read()) {
            line = (line.startsWith("\uFEFF") ? line.substring(1) : line).strip();
            if (!line.isEmpty() && line.charAt(0) != '#') {
                return line;
            }
        }
        return null;
    }

    /** The file and the number of the last line read. */
    String where() {
        return file + ":" + Math.max(1, number);
    }

    FabricException error(String what) {
        return error(what, where());
    }

    FabricException error(String what, String where) {
        return new FabricException(what + "\n  Where: " + where, fix);
    }

    FabricException unreadable(String line) {
        return error("This line is cut off or malformed: " + printable(line));
    }

    /** Shortens a text and blanks out what could act on a terminal, or break a line of OpenSM's or an XML file. */
    static String printable(String text) {
        return text.codePoints()
                .limit(160)
                .map(c -> Character.isISOControl(c) || c == 0xfffe || c == 0xffff ? ' ' : c)
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString();
    }

    @Override
    public void close() throws IOException {
        in.close();
    }

    /** BufferedReader.readLine would swallow a file that has no line ends until memory ran out. */
    private @Nullable String read() throws IOException {
        if (end - start <= LONGEST_LINE + 1) {
            fill();
        }
        if (start == end) {
            return null;
        }
        number++;
        int stop = start;
        while (stop < end && buffer[stop] != '\n' && buffer[stop] != '\r') {
            stop++;
        }
        if (stop - start > LONGEST_LINE) {
            throw error("This line has more than " + LONGEST_LINE + " characters.");
        }
        String line = new String(buffer, start, stop - start);
        boolean crlf = stop + 1 < end && buffer[stop] == '\r' && buffer[stop + 1] == '\n';
        start = Math.min(end, stop + (crlf ? 2 : 1));
        return line;
    }

    private void fill() throws IOException {
        System.arraycopy(buffer, start, buffer, 0, end - start);
        end -= start;
        start = 0;
        for (int count = 0; count >= 0 && end < buffer.length; ) {
            count = in.read(buffer, end, buffer.length - end);
            end += Math.max(0, count);
        }
    }
}
