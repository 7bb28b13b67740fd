package io.verbena.runtime.coll;

import io.verbena.platform.memory.Memory;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.op.ReduceOp;

/** Reductions of longs. */
enum Arithmetic implements ReduceOp {
    SUM {
        @Override
        long apply(long left, long right) {
            return left + right;
        }
    },
    /** Composes the maps x to ax + b, which a long holds as two ints. Associative, and not commutative. */
    COMPOSE {
        @Override
        long apply(long left, long right) {
            int factor = (int) (right >> 32) | 1;
            return (((left >> 32) | 1) * factor) << 32 | Integer.toUnsignedLong((int) left * factor + (int) right);
        }
    },
    /** Claims to be commutative, but shows any difference in the order or grouping of its operands. */
    ROUNDING {
        @Override
        long apply(long left, long right) {
            return Long.rotateLeft(left, 7) * 31 + right;
        }
    };

    abstract long apply(long left, long right);

    @Override
    public boolean isCommutative() {
        return this != COMPOSE;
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
        for (long at = 0; at < count * type.size(); at += Long.BYTES) {
            out.put(
                    outOffset + at,
                    Long.BYTES,
                    apply(left.get(leftOffset + at, Long.BYTES), right.get(rightOffset + at, Long.BYTES)));
        }
    }
}
