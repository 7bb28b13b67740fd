package io.verbena.launcher.job;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** The standard output or error of one rank. It keeps a line back until the line is whole. */
final class RankStream {
    /** A line that grows past this is written in pieces. */
    private static final int LONGEST_LINE = 16 << 20;

    private final OutputSink sink;
    private final String tag;
    private final boolean timestamp;
    private ByteArrayOutputStream unfinished = new ByteArrayOutputStream();

    RankStream(OutputSink sink, String tag, boolean timestamp) {
        this.sink = sink;
        this.tag = tag;
        this.timestamp = timestamp;
    }

    /** Takes what the rank wrote; no bytes mean the end. */
    void accept(byte[] bytes) throws IOException {
        int whole = bytes.length;
        while (whole > 0 && bytes[whole - 1] != '\n') {
            whole--;
        }
        if (whole > 0 || bytes.length == 0 || unfinished.size() > LONGEST_LINE) {
            showUnfinished();
            sink.write(this, prefix(), bytes, whole);
        }
        unfinished.write(bytes, whole, bytes.length - whole);
    }

    boolean goesToTerminal() {
        return sink.isTerminal();
    }

    void showUnfinished() throws IOException {
        if (unfinished.size() > 0) {
            sink.write(this, prefix(), unfinished.toByteArray(), unfinished.size());
            unfinished = new ByteArrayOutputStream();
        }
    }

    private String prefix() {
        if (!timestamp) {
            return tag;
        }
        return DateTimeFormatter.ofPattern("EEE MMM ppd HH:mm:ss yyyy", Locale.US)
                        .format(ZonedDateTime.now(ZoneId.systemDefault()))
                + tag;
    }
}
