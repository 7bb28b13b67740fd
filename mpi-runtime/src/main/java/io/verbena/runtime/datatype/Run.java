package io.verbena.runtime.datatype;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.memory.Memory;

/** Bytes that lie together. */
final class Run extends TypeShape {
    static final Run EMPTY = new Run(0, 0);

    final long offset;

    Run(long offset, long size) {
        super(size, true, 1);
        this.offset = offset;
    }

    @Override
    TypeShape shifted(long bytes) {
        return new Run(offset + bytes, size);
    }

    @Override
    void copy(Mover mover, Memory buffer, long origin, long position, Memory stream, long at, long length) {
        mover.move(buffer, origin + offset + position, stream, at, length);
    }

    @Override
    @Hot(apart = true)
    void copyRepeated(
            long stride, Mover mover, Memory buffer, long origin, long position, Memory stream, long at, long length) {
        long start = origin + position / size * stride;
        long skip = position % size;
        long head = skip == 0 ? 0 : Math.min(size - skip, length);
        if (head > 0) {
            copy(mover, buffer, start, skip, stream, at, head);
            start += stride;
        }
        long whole = (length - head) / size;
        mover.moveBlocks(buffer, start + offset, stride, stream, at + head, size, whole);
        long done = head + whole * size;
        if (done < length) {
            copy(mover, buffer, start + whole * stride, 0, stream, at + done, length - done);
        }
    }

    @Override
    void visit(long origin, long position, long length, RunVisitor visitor) {
        visitor.run(origin + offset + position, length);
    }

    @Override
    void visitRepeated(long stride, long origin, long position, long length, RunVisitor visitor) {
        long start = origin + offset + position / size * stride;
        long skip = position % size;
        long head = skip == 0 ? 0 : Math.min(size - skip, length);
        if (head > 0) {
            visitor.run(start + skip, head);
            start += stride;
        }
        long whole = (length - head) / size;
        if (whole > 0) {
            visitor.runs(start, size, stride, whole);
        }
        long tail = length - head - whole * size;
        if (tail > 0) {
            visitor.run(start + whole * stride, tail);
        }
    }

    @Override
    long offsetOf(long position) {
        return offset + position;
    }
}
