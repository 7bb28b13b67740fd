package io.verbena.launcher.embedded;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * How a job ended. mpirun writes it last to its standard error, after a mark that the ranks do not know.
 *
 * @param status mpirun's exit status
 * @param rank the rank that failed first, or -1
 * @param text what mpirun would have shown; empty if nothing failed
 * @param joined whether any rank called Init
 */
public record JobVerdict(int status, int rank, String text, boolean joined) {
    /** Its first character occurs in it only once, so a match that fails need not look back. */
    static String newMark() {
        return "\0verdict-"
                + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
    }

    public void write(String mark, DataOutputStream out) throws IOException {
        out.write(mark.getBytes(StandardCharsets.US_ASCII));
        out.writeInt(status);
        out.writeInt(rank);
        JobOrder.writeText(out, text);
        out.writeBoolean(joined);
        out.flush();
    }

    /** Copies all that comes before the mark, as it comes. Returns the verdict, or null if the stream has none. */
    static @Nullable JobVerdict copyUpTo(String mark, InputStream in, OutputStream out) throws IOException {
        byte[] wanted = mark.getBytes(StandardCharsets.US_ASCII);
        byte[] buffer = new byte[8192 + wanted.length];
        int matched = 0;
        // The bytes that may be the start of the mark stay at the start of the buffer.
        for (int count; (count = in.read(buffer, matched, buffer.length - matched)) >= 0; ) {
            int end = matched + count;
            int at = matched;
            for (; at < end && matched < wanted.length; at++) {
                matched = buffer[at] == wanted[matched] ? matched + 1 : buffer[at] == wanted[0] ? 1 : 0;
            }
            pass(buffer, at - matched, out);
            if (matched == wanted.length) {
                DataInputStream rest = new DataInputStream(
                        new SequenceInputStream(new ByteArrayInputStream(buffer, at, end - at), in));
                return new JobVerdict(rest.readInt(), rest.readInt(), JobOrder.readText(rest), rest.readBoolean());
            }
            System.arraycopy(wanted, 0, buffer, 0, matched);
        }
        pass(buffer, matched, out);
        return null;
    }

    /** Output and errors may go to one stream, which need not be made for two threads. */
    static void pass(byte[] bytes, int count, OutputStream out) throws IOException {
        synchronized (out) {
            out.write(bytes, 0, count);
            out.flush();
        }
    }
}
