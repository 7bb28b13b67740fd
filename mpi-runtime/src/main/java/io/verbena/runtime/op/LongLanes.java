package io.verbena.runtime.op;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.verbena.runtime.datatype.Predefined;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;

/** The loops over longs. */
final class LongLanes extends Lanes<LongBuffer, long[]> {
    LongLanes(Operand left, Operand right) {
        super(JAVA_LONG_UNALIGNED, new long[BLOCK], left, right);
    }

    @Override
    LongBuffer view(ByteBuffer bytes) {
        return bytes.asLongBuffer();
    }

    @Override
    void apply(PredefinedOp op, Predefined type, LongBuffer x, int xAt, LongBuffer y, int yAt, long[] out, int at) {
        switch (op) {
            case MAX -> max(x, xAt, y, yAt, out, at);
            case MIN -> min(x, xAt, y, yAt, out, at);
            case SUM -> sum(x, xAt, y, yAt, out, at);
            case PROD -> product(x, xAt, y, yAt, out, at);
            case BAND -> and(x, xAt, y, yAt, out, at);
            case BOR -> or(x, xAt, y, yAt, out, at);
            case BXOR -> xor(x, xAt, y, yAt, out, at);
            case LAND -> logicalAnd(x, xAt, y, yAt, out, at);
            case LOR -> logicalOr(x, xAt, y, yAt, out, at);
            case LXOR -> logicalXor(x, xAt, y, yAt, out, at);
            default -> throw new IllegalArgumentException(op.name());
        }
    }

    private static void max(LongBuffer x, int xAt, LongBuffer y, int yAt, long[] out, int at) {
        for (int i = 0; i < BLOCK; i++) {
            out[at + i] = Math.max(x.get(xAt + i), y.get(yAt + i));
        }
    }

    private static void min(LongBuffer x, int xAt, LongBuffer y, int yAt, long[] out, int at) {
        for (int i = 0; i < BLOCK; i++) {
            out[at + i] = Math.min(x.get(xAt + i), y.get(yAt + i));
        }
    }

    private static void sum(LongBuffer x, int xAt, LongBuffer y, int yAt, long[] out, int at) {
        for (int i = 0; i < BLOCK; i++) {
            out[at + i] = x.get(xAt + i) + y.get(yAt + i);
        }
    }

    private static void product(LongBuffer x, int xAt, LongBuffer y, int yAt, long[] out, int at) {
        for (int i = 0; i < BLOCK; i++) {
            out[at + i] = x.get(xAt + i) * y.get(yAt + i);
        }
    }

    private static void and(LongBuffer x, int xAt, LongBuffer y, int yAt, long[] out, int at) {
        for (int i = 0; i < BLOCK; i++) {
            out[at + i] = x.get(xAt + i) & y.get(yAt + i);
        }
    }

    private static void or(LongBuffer x, int xAt, LongBuffer y, int yAt, long[] out, int at) {
        for (int i = 0; i < BLOCK; i++) {
            out[at + i] = x.get(xAt + i) | y.get(yAt + i);
        }
    }

    private static void xor(LongBuffer x, int xAt, LongBuffer y, int yAt, long[] out, int at) {
        for (int i = 0; i < BLOCK; i++) {
            out[at + i] = x.get(xAt + i) ^ y.get(yAt + i);
        }
    }

    private static void logicalAnd(LongBuffer x, int xAt, LongBuffer y, int yAt, long[] out, int at) {
        for (int i = 0; i < BLOCK; i++) {
            long a = x.get(xAt + i);
            long b = y.get(yAt + i);
            out[at + i] = ((a | -a) & (b | -b)) >>> 63;
        }
    }

    private static void logicalOr(LongBuffer x, int xAt, LongBuffer y, int yAt, long[] out, int at) {
        for (int i = 0; i < BLOCK; i++) {
            long either = x.get(xAt + i) | y.get(yAt + i);
            out[at + i] = (either | -either) >>> 63;
        }
    }

    private static void logicalXor(LongBuffer x, int xAt, LongBuffer y, int yAt, long[] out, int at) {
        for (int i = 0; i < BLOCK; i++) {
            long a = x.get(xAt + i);
            long b = y.get(yAt + i);
            out[at + i] = ((a | -a) ^ (b | -b)) >>> 63;
        }
    }
}
