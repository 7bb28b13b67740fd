package io.verbena.runtime.datatype;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.memory.Memory;

/** Runs at arbitrary offsets. */
final class RunList extends TypeShape {
    /** The records that are copied together stay in the first-level cache. */
    private static final int BATCH_BYTES = 8192;

    private static final int FEWEST_RECORDS = 8;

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

    /** An array of records goes field by field, so that each field's copies are one loop and not a call apiece. */
    @Override
    @Hot(apart = true)
    void copyRepeated(
            long stride, Mover mover, Memory buffer, long origin, long position, Memory stream, long at, long length) {
        long batch = BATCH_BYTES / Math.max(size, Math.abs(stride));
        long head = Math.min((size - position % size) % size, length);
        long records = (length - head) / size;
        if (batch < FEWEST_RECORDS || records < FEWEST_RECORDS) {
            super.copyRepeated(stride, mover, buffer, origin, position, stream, at, length);
            return;
        }
        super.copyRepeated(stride, mover, buffer, origin, position, stream, at, head);
        long first = origin + (position + head) / size * stride + offset;
        for (long done = 0; done < records; done += batch) {
            for (int i = 0; i < offsets.length; i++) {
                mover.moveBlocks(
                        buffer,
                        first + done * stride + offsets[i],
                        stride,
                        stream,
                        at + head + done * size + starts[i],
                        size,
                        starts[i + 1] - starts[i],
                        Math.min(batch, records - done));
            }
        }
        long copied = head + records * size;
        super.copyRepeated(stride, mover, buffer, origin, position + copied, stream, at + copied, length - copied);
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
