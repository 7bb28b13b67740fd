package io.verbena.runtime.op;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_CHAR_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import io.verbena.runtime.datatype.Predefined;
import java.lang.foreign.MemorySegment;

/** Single primitives, held in a {@code long}: integers by value, and floating-point numbers by their bits. */
final class Scalars {
    private Scalars() {}

    static long read(Predefined type, MemorySegment from, long offset) {
        return switch (type.size()) {
            case Long.BYTES -> from.get(JAVA_LONG_UNALIGNED, offset);
            case Integer.BYTES -> from.get(JAVA_INT_UNALIGNED, offset);
            case Short.BYTES ->
                type == Predefined.CHAR
                        ? from.get(JAVA_CHAR_UNALIGNED, offset)
                        : from.get(JAVA_SHORT_UNALIGNED, offset);
            default -> from.get(JAVA_BYTE, offset);
        };
    }

    static void write(Predefined type, MemorySegment to, long offset, long value) {
        switch (type.size()) {
            case Long.BYTES -> to.set(JAVA_LONG_UNALIGNED, offset, value);
            case Integer.BYTES -> to.set(JAVA_INT_UNALIGNED, offset, (int) value);
            case Short.BYTES -> to.set(JAVA_SHORT_UNALIGNED, offset, (short) value);
            default -> to.set(JAVA_BYTE, offset, (byte) value);
        }
    }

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
