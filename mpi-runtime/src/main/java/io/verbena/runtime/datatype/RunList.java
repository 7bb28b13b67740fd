package io.verbena.runtime.datatype;

import java.lang.foreign.MemorySegment;

/** Runs at arbitrary offsets. */
final class RunList extends Shape {
    final long offset;
    final long[] offsets;
    /** The stream position of each run, and last the size. */
    final long[] starts;

    RunList(long offset, long[] offsets, long[] starts) {
        super(starts[offsets.length]);
        this.offset = offset;
        this.offsets = offsets;
        this.starts = starts;
    }

    @Override
    Shape shifted(long bytes) {
        return new RunList(offset + bytes, offsets, starts);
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
            long place = origin + offset + offsets[i] + next - starts[i];
            if (packing) {
                MemorySegment.copy(buffer, place, stream, at + next - position, piece);
            } else {
                MemorySegment.copy(stream, at + next - position, buffer, place, piece);
            }
            next += piece;
        }
    }

    @Override
    void visit(long origin, long position, long length, RunVisitor visitor) {
        long end = position + length;
        long next = position;
        for (int i = blockAt(starts, position); next < end; i++) {
            long piece = Math.min(starts[i + 1], end) - next;
            visitor.run(origin + offset + offsets[i] + next - starts[i], piece);
            next += piece;
        }
    }

    @Override
    long offsetOf(long position) {
        int i = blockAt(starts, position);
        return offset + offsets[i] + position - starts[i];
    }

    @Override
    boolean ascends() {
        for (int i = 1; i < offsets.length; i++) {
            if (offsets[i] < offsets[i - 1] + starts[i] - starts[i - 1]) {
                return false;
            }
        }
        return true;
    }
}
