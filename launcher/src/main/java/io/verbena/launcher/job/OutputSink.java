package io.verbena.launcher.job;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** One of mpirun's two output streams, on which the lines of different writers never mix. */
final class OutputSink {
    private final OutputStream out;
    private final boolean terminal;

    /** Who has begun a line and not ended it. */
    private @Nullable Object writerOfOpenLine;

    OutputSink(OutputStream out, boolean terminal) {
        this.out = new BufferedOutputStream(out, 1 << 16);
        this.terminal = terminal;
    }

    boolean isTerminal() {
        return terminal;
    }

    /** Writes bytes, with a prefix before each line that starts among them. */
    void write(Object writer, String prefix, byte[] bytes, int length) throws IOException {
        if (length == 0) {
            return;
        }
        boolean atLineStart = !writer.equals(writerOfOpenLine);
        if (atLineStart && writerOfOpenLine != null) {
            out.write('\n');
        }
        byte[] prefixBytes = prefix.getBytes(StandardCharsets.UTF_8);
        int start = 0;
        for (int i = prefix.isEmpty() ? length - 1 : 0; i < length; i++) {
            if (bytes[i] == '\n' || i == length - 1) {
                out.write(prefixBytes, 0, atLineStart ? prefixBytes.length : 0);
                out.write(bytes, start, i + 1 - start);
                start = i + 1;
                atLineStart = true;
            }
        }
        writerOfOpenLine = bytes[length - 1] == '\n' ? null : writer;
    }

    void flush() throws IOException {
        out.flush();
    }
}
