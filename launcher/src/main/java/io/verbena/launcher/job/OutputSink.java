package io.verbena.launcher.job;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One of mpirun's output streams, on which the lines of different sources never mix.
 *
 * <p>Whole lines pass at once. A short line that stays unfinished, a prompt or a progress bar, is shown too, and is then
 * the open line: the other sources wait for its end. If that takes long, it is broken off, and written again from its
 * start when more of it comes. So every line appears whole at last.
 */
final class OutputSink {
    /** How often to call {@link #tick}. */
    static final long TICK_MILLIS = 50;

    /** How long the open line may keep others waiting. */
    private static final long MOST_WAITING_TICKS = 2000 / TICK_MILLIS;

    private static final int LONGEST_PROMPT = 4096;

    /** Output that stops at a multiple of this was cut by the rank's own buffer, and is no prompt. */
    private static final int STDIO_BLOCK = 4096;

    /** Past this many bytes nothing is held back any longer. */
    private static final int MOST_HELD = 16 << 20;

    private final OutputStream out;
    private final boolean terminal;

    /** The sources that hold bytes which have not been shown. */
    private final Set<Source> waiting = new LinkedHashSet<>();

    private @Nullable Source open;
    private int waitingTicks;
    private long held;

    /** How a source's lines are written. */
    interface Format {
        /** Writes a line or a piece of one, and tells whether the output is then at the start of a line. */
        boolean write(OutputStream out, byte[] bytes, int from, int to, boolean atLineStart) throws IOException;
    }

    /** The standard output or error of one rank, or mpirun's own messages. */
    static final class Source {
        private final @Nullable Format format;
        private final boolean raw;

        /** From the start of a line on. The first {@link #shown} have been written; the first {@link #whole} end in a line break. */
        private byte[] bytes = new byte[0];

        private int size;
        private int shown;
        private int whole;
        private long total;
        private boolean ended;

        /** Its unfinished line was there at the last tick already. */
        private boolean lingers;

        /** With no format, bytes pass as they are. A raw source waits for nothing, and nothing waits for it. */
        Source(@Nullable Format format, boolean raw) {
            this.format = format;
            this.raw = raw;
        }

        private void append(byte[] more) {
            if (size + more.length > bytes.length) {
                bytes = Arrays.copyOf(bytes, Math.max(2 * size, size + more.length));
            }
            System.arraycopy(more, 0, bytes, size, more.length);
            whole = Math.max(whole, lastIndexOf('\n', size, size + more.length) + 1);
            size += more.length;
            total += more.length;
            ended = more.length == 0;
        }

        private int lastIndexOf(char wanted, int from, int to) {
            int at = to - 1;
            while (at >= from && bytes[at] != wanted) {
                at--;
            }
            return at >= from ? at : -1;
        }

        /** How many bytes are ready without being a prompt. */
        private int complete() {
            return raw || ended || size - whole > MOST_HELD ? size : whole;
        }

        private void discard(int count) {
            if (count > 0) {
                bytes = Arrays.copyOfRange(bytes, count, size);
                size -= count;
                shown -= count;
                whole = 0;
            }
        }
    }

    OutputSink(OutputStream out, boolean terminal) {
        this.out = new BufferedOutputStream(out, 1 << 16);
        this.terminal = terminal;
    }

    /** Takes what a source wrote; no bytes mean its end. */
    void write(Source source, byte[] bytes) throws IOException {
        source.append(bytes);
        held += bytes.length;
        waiting.add(source);
        if (source.equals(open)) {
            show(source, source.complete() > source.shown ? source.complete() : source.size);
            if (isFree()) {
                showComplete();
            }
        } else if (isFree() || source.raw) {
            show(source, source.complete());
        } else if (held > MOST_HELD) {
            showComplete();
        }
    }

    /** Whether {@link #tick} has anything to do. */
    boolean isHolding() {
        return !waiting.isEmpty();
    }

    /** Shows what has waited long enough. */
    void tick() throws IOException {
        Source prompt = null;
        boolean lines = false;
        for (Source source : waiting) {
            lines |= source.complete() > source.shown;
            prompt = prompt == null && source.lingers && isPrompt(source) ? source : prompt;
            source.lingers = true;
        }
        if ((lines || prompt != null) && (isFree() || ++waitingTicks > MOST_WAITING_TICKS)) {
            showComplete();
            if (prompt != null && prompt.lingers) {
                show(prompt, prompt.size);
            }
        }
    }

    /** Shows all that is held back. */
    void finish() throws IOException {
        showComplete();
        for (Source source : List.copyOf(waiting)) {
            show(source, source.size);
        }
    }

    void flush() throws IOException {
        out.flush();
    }

    private boolean isFree() {
        return open == null || open.ended || open.raw;
    }

    private boolean isPrompt(Source source) {
        int redrawn = source.lastIndexOf('\r', Math.max(source.whole, source.size - LONGEST_PROMPT), source.size);
        return redrawn >= 0
                || (source.size - source.whole <= LONGEST_PROMPT && (terminal || source.total % STDIO_BLOCK != 0));
    }

    private void showComplete() throws IOException {
        for (Source source : List.copyOf(waiting)) {
            show(source, source.complete());
        }
    }

    private void show(Source source, int end) throws IOException {
        if (end > source.shown) {
            boolean goesOn = source.equals(open);
            if (open != null && !goesOn) {
                out.write('\n');
            }
            boolean closed = writeLines(source, goesOn ? source.shown : 0, end, !goesOn);
            waitingTicks = goesOn && !closed ? waitingTicks : 0;
            open = closed ? null : source;
            held -= end - source.shown;
            source.shown = end;
            source.lingers &= source.whole == 0;
            // Of a line that is redrawn, only the last drawing may have to be written again.
            source.discard(
                    closed || end == source.complete()
                            ? end
                            : Math.max(source.whole, source.lastIndexOf('\r', 0, end)));
        }
        if (source.shown == source.size) {
            waiting.remove(source);
        }
    }

    private boolean writeLines(Source source, int from, int to, boolean atLineStart) throws IOException {
        if (source.format == null) {
            out.write(source.bytes, from, to - from);
            return source.bytes[to - 1] == '\n';
        }
        boolean closed = atLineStart;
        for (int start = from, end = from + 1; end <= to; end++) {
            if (end == to || source.bytes[end - 1] == '\n') {
                closed = source.format.write(out, source.bytes, start, end, closed);
                start = end;
            }
        }
        return closed;
    }
}
