package io.verbena.runtime.datatype;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.memory.Memory;

/** Copies of one shape at a constant stride. */
final class Repeat extends TypeShape {
    final long offset;
    final long count;
    final long stride;
    final TypeShape element;

    Repeat(long offset, long count, long stride, TypeShape element) {
        super(
                count * element.size,
                element.ascends && element.offsetOf(0) + stride > element.offsetOf(element.size - 1),
                element.depth + 1);
        this.offset = offset;
        this.count = count;
        this.stride = stride;
        this.element = element;
    }

    @Override
    TypeShape shifted(long bytes) {
        return new Repeat(offset + bytes, count, stride, element);
    }

    @Override
    @Hot(apart = true)
    void copy(Mover mover, Memory buffer, long origin, long position, Memory stream, long at, long length) {
        element.copyRepeated(stride, mover, buffer, origin + offset, position, stream, at, length);
    }

    @Override
    void visit(long origin, long position, long length, RunVisitor visitor) {
        element.visitRepeated(stride, origin + offset, position, length, visitor);
    }

    @Override
    long offsetOf(long position) {
        return offset + position / element.size * stride + element.offsetOf(position % element.size);
    }
}
