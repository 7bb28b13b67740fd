package io.verbena.runtime.datatype;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.memory.Memory;

/** Runs at arbitrary offsets. */
final class RunList extends TypeShape {
    private final long offset;
    private final long[] offsets;
    /** The stream position of each run, and last the size. */
    private final long[] starts;

    RunList(long offset, long[] offsets, long[] starts, boolean ascends) {
        super(starts[offsets.length], ascends, 1);
        this.offset = offset;
        this.offsets = offsets;
        this.starts = starts;
    }

    @Override
    TypeShape shifted(long bytes) {
        return new RunList(offset + bytes, offsets, starts, ascends);
    }

    @Override
    @Hot(apart = true)
    void copy(Mover mover, Memory buffer, long origin, long position, Memory stream, long at, long length) {
        long end = position + length;
        long next = position;
        for (int i = blockAt(starts, position); next < end; i++) {
            long piece = Math.min(starts[i + 1], end) - next;
            long place = origin + offset + offsets[i] + next - starts[i];
            mover.move(buffer, place, stream, at + next - position, piece);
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
}
