package io.verbena.runtime.datatype;

import java.lang.foreign.MemorySegment;

/** Bytes that lie together. */
final class Run extends Shape {
    static final Run EMPTY = new Run(0, 0);

    final long offset;

    Run(long offset, long size) {
        super(size);
        this.offset = offset;
    }

    @Override
    Shape shifted(long bytes) {
        return new Run(offset + bytes, size);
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
        if (packing) {
            MemorySegment.copy(buffer, origin + offset + position, stream, at, length);
        } else {
            MemorySegment.copy(stream, at, buffer, origin + offset + position, length);
        }
    }

    @Override
    void copyRepeated(
            long stride,
            boolean packing,
            MemorySegment buffer,
            long origin,
            long position,
            MemorySegment stream,
            long at,
            long length) {
        long start = origin + position / size * stride;
        long skip = position % size;
        long head = skip == 0 ? 0 : Math.min(size - skip, length);
        if (head > 0) {
            copy(packing, buffer, start, skip, stream, at, head);
            start += stride;
        }
        long whole = (length - head) / size;
        if (packing) {
            StridedCopy.copy(buffer, start + offset, stride, stream, at + head, size, size, whole);
        } else {
            StridedCopy.copy(stream, at + head, size, buffer, start + offset, stride, size, whole);
        }
        long done = head + whole * size;
        if (done < length) {
            copy(packing, buffer, start + whole * stride, 0, stream, at + done, length - done);
        }
    }

    @Override
    void visit(long origin, long position, long length, RunVisitor visitor) {
        visitor.run(origin + offset + position, length);
    }

    @Override
    long offsetOf(long position) {
        return offset + position;
    }

    @Override
    boolean ascends() {
        return true;
    }
}
