package io.verbena.runtime.op;

import io.verbena.platform.memory.RawMemory;
import io.verbena.runtime.datatype.Predefined;

/** The loops over longs. */
final class LongLanes extends Lanes<long[]> {
    LongLanes() {
        super(Long.BYTES, new long[ROOM / Long.BYTES], new long[ROOM / Long.BYTES]);
    }

    @Override
    void apply(PredefinedOp op, Predefined type, long[] x, long[] y, long[] out, int from, int to) {
        switch (op) {
            case MAX -> max(x, y, out, from, to);
            case MIN -> min(x, y, out, from, to);
            case SUM -> sum(x, y, out, from, to);
            case PROD -> product(x, y, out, from, to);
            case BAND -> and(x, y, out, from, to);
            case BOR -> or(x, y, out, from, to);
            case BXOR -> xor(x, y, out, from, to);
            case LAND -> logicalAnd(x, y, out, from, to);
            case LOR -> logicalOr(x, y, out, from, to);
            case LXOR -> logicalXor(x, y, out, from, to);
            default -> throw new IllegalArgumentException(op.name());
        }
    }

    @Override
    void add(long[] x, long y, long[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            out[i] = x[i] + RawMemory.getLong(y + 8L * i);
        }
    }

    private static void max(long[] x, long[] y, long[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            out[i] = Math.max(x[i], y[i]);
        }
    }

    private static void min(long[] x, long[] y, long[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            out[i] = Math.min(x[i], y[i]);
        }
    }

    private static void sum(long[] x, long[] y, long[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            out[i] = x[i] + y[i];
        }
    }

    private static void product(long[] x, long[] y, long[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            out[i] = x[i] * y[i];
        }
    }

    private static void and(long[] x, long[] y, long[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            out[i] = x[i] & y[i];
        }
    }

    private static void or(long[] x, long[] y, long[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            out[i] = x[i] | y[i];
        }
    }

    private static void xor(long[] x, long[] y, long[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            out[i] = x[i] ^ y[i];
        }
    }

    private static void logicalAnd(long[] x, long[] y, long[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            long a = x[i];
            long b = y[i];
            out[i] = ((a | -a) & (b | -b)) >>> 63;
        }
    }

    private static void logicalOr(long[] x, long[] y, long[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            long either = x[i] | y[i];
            out[i] = (either | -either) >>> 63;
        }
    }

    private static void logicalXor(long[] x, long[] y, long[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            long a = x[i];
            long b = y[i];
            out[i] = ((a | -a) ^ (b | -b)) >>> 63;
        }
    }
}
