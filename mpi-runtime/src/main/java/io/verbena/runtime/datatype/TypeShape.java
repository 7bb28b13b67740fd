package io.verbena.runtime.datatype;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.memory.Memory;
import java.util.Arrays;

/**
 * Where the bytes of one element lie, without their types: a tree as large as the description it came from. Every
 * method finds its place from a position in the packed stream, so nothing needs a cursor.
 */
abstract sealed class TypeShape permits Run, Repeat, RunList, Sequence {
    /** Bytes of data. */
    final long size;

    /** Whether each byte of the stream lies above the one before it. */
    final boolean ascends;

    /** Levels in the tree, which the methods descend by recursion. */
    final int depth;

    TypeShape(long size, boolean ascends, int depth) {
        this.size = size;
        this.ascends = ascends;
        this.depth = depth;
    }

    abstract TypeShape shifted(long bytes);

    abstract void copy(Mover mover, Memory buffer, long origin, long position, Memory stream, long at, long length);

    abstract void visit(long origin, long position, long length, RunVisitor visitor);

    /** Where the byte at a position of the stream lies. */
    abstract long offsetOf(long position);

    /** As {@link #copy}, for copies of this shape that follow each other {@code stride} bytes apart. */
    @Hot(apart = true)
    void copyRepeated(
            long stride, Mover mover, Memory buffer, long origin, long position, Memory stream, long at, long length) {
        long start = origin + position / size * stride;
        long skip = position % size;
        for (long done = 0; done < length; start += stride, skip = 0) {
            long piece = Math.min(size - skip, length - done);
            copy(mover, buffer, start, skip, stream, at + done, piece);
            done += piece;
        }
    }

    void visitRepeated(long stride, long origin, long position, long length, RunVisitor visitor) {
        long start = origin + position / size * stride;
        long skip = position % size;
        for (long done = 0; done < length; start += stride, skip = 0) {
            long piece = Math.min(size - skip, length - done);
            visit(start, skip, piece, visitor);
            done += piece;
        }
    }

    /** {@code count} copies, {@code stride} bytes apart, in the simplest form. */
    final TypeShape repeated(long count, long stride) {
        long total = Math.multiplyExact(count, size);
        if (total == 0) {
            return Run.EMPTY;
        }
        if (count == 1) {
            return this;
        }
        if (this instanceof Run run && stride == size) {
            return new Run(run.offset, total);
        }
        if (this instanceof Repeat inner && stride == inner.count * inner.stride) {
            return new Repeat(inner.offset, count * inner.count, inner.stride, inner.element);
        }
        return new Repeat(0, count, stride, this);
    }

    /** The index of the last of the ascending {@code starts} that is not above {@code position}. */
    static int blockAt(long[] starts, long position) {
        int found = position == 0 ? 0 : Arrays.binarySearch(starts, position);
        return found >= 0 ? found : -found - 2;
    }
}
