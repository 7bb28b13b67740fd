package io.verbena.runtime.datatype;

import io.verbena.platform.memory.Memory;
import java.util.Arrays;

/** Shapes of any kind, one after another in the stream. */
final class Sequence extends TypeShape {
    private final long offset;
    private final long[] offsets;
    private final TypeShape[] parts;
    /** The stream position of each part, and last the size. */
    private final long[] starts;

    private Sequence(long offset, long[] offsets, TypeShape[] parts, long[] starts, boolean ascends, int depth) {
        super(starts[parts.length], ascends, depth);
        this.offset = offset;
        this.offsets = offsets;
        this.parts = parts;
        this.starts = starts;
    }

    /** Each part at its offset, in the simplest form: touching runs merge, and evenly spaced equal runs are a repeat. */
    static TypeShape of(long[] partOffsets, TypeShape[] allParts) {
        long[] offsets = new long[allParts.length];
        long[] starts = new long[allParts.length + 1];
        TypeShape[] parts = new TypeShape[allParts.length];
        boolean onlyRuns = true;
        int n = 0;
        for (int i = 0; i < allParts.length; i++) {
            TypeShape part = allParts[i];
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
        boolean ascends = parts[0].ascends;
        int depth = parts[0].depth;
        for (int i = 1; i < n; i++) {
            long previousEnd = offsets[i - 1] + parts[i - 1].offsetOf(parts[i - 1].size - 1);
            ascends &= parts[i].ascends && offsets[i] + parts[i].offsetOf(0) > previousEnd;
            depth = Math.max(depth, parts[i].depth);
        }
        offsets = Arrays.copyOf(offsets, n);
        starts = Arrays.copyOf(starts, n + 1);
        return onlyRuns
                ? new RunList(0, offsets, starts, ascends)
                : new Sequence(0, offsets, Arrays.copyOf(parts, n), starts, ascends, depth + 1);
    }

    private static boolean isEven(long[] offsets, TypeShape[] runs, int count) {
        for (int i = 1; i < count; i++) {
            if (runs[i].size != runs[0].size || offsets[i] - offsets[i - 1] != offsets[1] - offsets[0]) {
                return false;
            }
        }
        return true;
    }

    @Override
    TypeShape shifted(long bytes) {
        return new Sequence(offset + bytes, offsets, parts, starts, ascends, depth);
    }

    @Override
    void copy(Mover mover, Memory buffer, long origin, long position, Memory stream, long at, long length) {
        long end = position + length;
        long next = position;
        for (int i = blockAt(starts, position); next < end; i++) {
            long piece = Math.min(starts[i + 1], end) - next;
            parts[i].copy(
                    mover, buffer, origin + offset + offsets[i], next - starts[i], stream, at + next - position, piece);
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
}
