package io.verbena.runtime.datatype;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Shapes of any kind, one after another in the stream. */
final class Sequence extends Shape {
    final long offset;
    final long[] offsets;
    final Shape[] parts;
    /** The stream position of each part, and last the size. */
    private final long[] starts;

    private Sequence(long offset, long[] offsets, Shape[] parts, long[] starts) {
        super(starts[parts.length]);
        this.offset = offset;
        this.offsets = offsets;
        this.parts = parts;
        this.starts = starts;
    }

    /** Each part at its offset, in the simplest form: touching runs merge, and evenly spaced equal runs are a repeat. */
    static Shape of(long[] partOffsets, Shape[] allParts) {
        long[] offsets = new long[allParts.length];
        long[] starts = new long[allParts.length + 1];
        Shape[] parts = new Shape[allParts.length];
        boolean onlyRuns = true;
        int n = 0;
        for (int i = 0; i < allParts.length; i++) {
            Shape part = allParts[i];
            if (part.size == 0) {
                continue;
            }
            long offset = partOffsets[i];
            if (part instanceof Run run) {
                offset += run.offset;
                if (n > 0 && parts[n - 1] instanceof Run last && offsets[n - 1] + last.size == offset) {
                    offset = offsets[--n];
                    part = new Run(0, Math.addExact(last.size, run.size));
                } else if (run.offset != 0) {
                    part = new Run(0, run.size);
                }
            } else {
                onlyRuns = false;
            }
            offsets[n] = offset;
            parts[n] = part;
            starts[n + 1] = Math.addExact(starts[n], part.size);
            n++;
        }
        if (n <= 1) {
            return n == 0 ? Run.EMPTY : parts[0].shifted(offsets[0]);
        }
        if (onlyRuns && isEven(offsets, parts, n)) {
            return new Repeat(offsets[0], n, offsets[1] - offsets[0], parts[0]);
        }
        return onlyRuns
                ? new RunList(0, Arrays.copyOf(offsets, n), Arrays.copyOf(starts, n + 1))
                : new Sequence(0, Arrays.copyOf(offsets, n), Arrays.copyOf(parts, n), Arrays.copyOf(starts, n + 1));
    }

    private static boolean isEven(long[] offsets, Shape[] runs, int count) {
        for (int i = 1; i < count; i++) {
            if (runs[i].size != runs[0].size || offsets[i] - offsets[i - 1] != offsets[1] - offsets[0]) {
                return false;
            }
        }
        return true;
    }

    @Override
    Shape shifted(long bytes) {
        return new Sequence(offset + bytes, offsets, parts, starts);
    }

    @Override
    void copy(
            boolean packing,
            MemorySegment buffer,
            long origin,
            long position,
            MemorySegment stream,
            long at,
            long length) {
        long end = position + length;
        long next = position;
        for (int i = blockAt(starts, position); next < end; i++) {
            long piece = Math.min(starts[i + 1], end) - next;
            parts[i].copy(
                    packing,
                    buffer,
                    origin + offset + offsets[i],
                    next - starts[i],
                    stream,
                    at + next - position,
                    piece);
            next += piece;
        }
    }

    @Override
    void visit(long origin, long position, long length, RunVisitor visitor) {
        long end = position + length;
        long next = position;
        for (int i = blockAt(starts, position); next < end; i++) {
            long piece = Math.min(starts[i + 1], end) - next;
            parts[i].visit(origin + offset + offsets[i], next - starts[i], piece, visitor);
            next += piece;
        }
    }

    @Override
    long offsetOf(long position) {
        int i = blockAt(starts, position);
        return offset + offsets[i] + parts[i].offsetOf(position - starts[i]);
    }

    @Override
    boolean ascends() {
        for (int i = 0; i < parts.length; i++) {
            if (!parts[i].ascends() || (i > 0 && offsetOf(starts[i]) <= offsetOf(starts[i] - 1))) {
                return false;
            }
        }
        return true;
    }
}
