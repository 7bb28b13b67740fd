package io.verbena.runtime;

import io.verbena.platform.memory.Memory;
import io.verbena.runtime.buffer.Access;
import io.verbena.runtime.buffer.BufferChecks;
import io.verbena.runtime.buffer.UserBuffers;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.op.ArrayFunction;
import io.verbena.runtime.op.ReduceOp;
import java.lang.reflect.Array;

/** Reduces primitives with an {@link ArrayFunction}, which gets one element of the datatype at a time. */
final class ArrayReduction implements ReduceOp {
    private final UserBuffers buffers;
    private final Class<?> primitive;
    private final ArrayFunction function;
    private final int width;
    private final boolean commutative;

    ArrayReduction(UserBuffers buffers, Class<?> primitive, ArrayFunction function, boolean commutative) {
        this.buffers = buffers;
        this.primitive = primitive;
        width = (int) BufferChecks.sizeOf(Array.newInstance(primitive, 1), Access.READ);
        this.function = function;
        this.commutative = commutative;
    }

    @Override
    public boolean isCommutative() {
        return commutative;
    }

    @Override
    public void check(TypeMap type) {}

    @Override
    public void reduce(
            Memory left,
            long leftOffset,
            Memory right,
            long rightOffset,
            Memory out,
            long outOffset,
            long count,
            TypeMap type) {

        long origin = Math.max(0, -type.trueLowerBound());
        int length =
                Math.toIntExact((origin + Math.max(type.trueLowerBound() + type.trueExtent(), type.extent())) / width);
        for (long at = 0; at < count * type.size(); at += type.size()) {
            Object in = Array.newInstance(primitive, length);
            Object inOut = Array.newInstance(primitive, length);
            buffers.unpack(in, origin, type, left, leftOffset + at, type.size());
            buffers.unpack(inOut, origin, type, right, rightOffset + at, type.size());
            ArrayFunction.call(function, in, inOut, (int) (origin / width));
            buffers.pack(inOut, origin, 1, type, out, outOffset + at);
        }
    }
}
