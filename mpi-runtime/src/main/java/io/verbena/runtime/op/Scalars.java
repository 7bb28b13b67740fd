package io.verbena.runtime.op;

import io.verbena.platform.jit.Inline;
import io.verbena.platform.memory.Memory;
import io.verbena.runtime.datatype.Predefined;

/** Single primitives, held in a {@code long}: integers by value, and floating-point numbers by their bits. */
final class Scalars {
    private Scalars() {}

    @Inline
    static long read(Predefined type, Memory from, long offset) {
        long value = from.get(offset, type.size());
        return type == Predefined.CHAR ? (char) value : value;
    }

    @Inline
    static void write(Predefined type, Memory to, long offset, long value) {
        to.put(offset, type.size(), value);
    }

    @Inline
    static long combine(PredefinedOp op, Predefined type, long a, long b) {
        if (type == Predefined.DOUBLE) {
            return Double.doubleToRawLongBits(combineReals(op, Double.longBitsToDouble(a), Double.longBitsToDouble(b)));
        }
        if (type == Predefined.FLOAT) {
            // A double has enough digits that rounding a sum or product twice gives the float result.
            return Float.floatToRawIntBits(
                    (float) combineReals(op, Float.intBitsToFloat((int) a), Float.intBitsToFloat((int) b)));
        }
        return switch (op) {
            case MAX -> Math.max(a, b);
            case MIN -> Math.min(a, b);
            case SUM -> a + b;
            case PROD -> a * b;
            case LAND -> a != 0 && b != 0 ? 1 : 0;
            case LOR -> a != 0 || b != 0 ? 1 : 0;
            case LXOR -> (a != 0) != (b != 0) ? 1 : 0;
            case BAND -> a & b;
            case BOR -> a | b;
            case BXOR -> a ^ b;
            default -> throw new IllegalArgumentException(op.name());
        };
    }

    @Inline
    private static double combineReals(PredefinedOp op, double a, double b) {
        return switch (op) {
            case MAX -> Math.max(a, b);
            case MIN -> Math.min(a, b);
            case SUM -> a + b;
            case PROD -> a * b;
            default -> throw new IllegalArgumentException(op.name());
        };
    }
}
