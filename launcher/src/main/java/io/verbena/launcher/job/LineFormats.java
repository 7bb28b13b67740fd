package io.verbena.launcher.job;

import io.verbena.launcher.flag.FlagValues;
import io.verbena.launcher.flag.MpirunFlag;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The ways in which mpirun marks the ranks' lines. */
final class LineFormats {
    private LineFormats() {}

    /** Returns null if the flags ask for no mark. */
    static OutputSink.@Nullable Format of(FlagValues flags, int job, int rank, boolean error) {
        String stream = error ? "stderr" : "stdout";
        if (isXml(flags)) {
            return xml(stream, rank);
        }
        boolean tagged = flags.has(MpirunFlag.TAG_OUTPUT);
        boolean timed = flags.has(MpirunFlag.TIMESTAMP_OUTPUT);
        return tagged || timed
                ? prefixed((tagged ? "[" + job + "," + rank + "]" : "") + "<" + stream + ">:", timed)
                : null;
    }

    static boolean isXml(FlagValues flags) {
        return flags.has(MpirunFlag.XML) || flags.has(MpirunFlag.XML_FILE);
    }

    private static OutputSink.Format prefixed(String tag, boolean timed) {
        DateTimeFormatter time = timed ? DateTimeFormatter.ofPattern("EEE MMM ppd HH:mm:ss yyyy", Locale.US) : null;
        return (out, bytes, from, to, atLineStart) -> {
            if (atLineStart) {
                out.write(ascii(time == null ? tag : time.format(ZonedDateTime.now(ZoneId.systemDefault())) + tag));
            }
            out.write(bytes, from, to - from);
            return bytes[to - 1] == '\n';
        };
    }

    private static OutputSink.Format xml(String stream, int rank) {
        return (out, bytes, from, to, _) -> {
            out.write(ascii("<" + stream + " rank=\"" + rank + "\">"));
            for (int at = from; at < to; at++) {
                byte next = bytes[at];
                if (next == '<' || next == '>' || next == '&') {
                    out.write(ascii(next == '<' ? "&lt;" : next == '>' ? "&gt;" : "&amp;"));
                } else if (next >= 0 && next < ' ') {
                    out.write(ascii((next < 10 ? "&#00" : "&#0") + next + ";"));
                } else {
                    out.write(next);
                }
            }
            out.write(ascii("</" + stream + ">\n"));
            return true;
        };
    }

    private static byte[] ascii(String text) {
        return text.getBytes(StandardCharsets.US_ASCII);
    }
}
