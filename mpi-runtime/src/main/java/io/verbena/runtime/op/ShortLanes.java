package io.verbena.runtime.op;

import io.verbena.platform.memory.RawMemory;
import io.verbena.runtime.datatype.Predefined;

/** The loops over shorts that C2 vectorises. {@link IntLanes} has the rest. */
final class ShortLanes extends Lanes<short[]> {
    ShortLanes() {
        super(Short.BYTES, new short[ROOM / Short.BYTES], new short[ROOM / Short.BYTES]);
    }

    @Override
    void apply(PredefinedOp op, Predefined type, short[] x, short[] y, short[] out, int from, int to) {
        switch (op) {
            case SUM -> sum(x, y, out, from, to);
            case PROD -> product(x, y, out, from, to);
            case BAND -> and(x, y, out, from, to);
            case BOR -> or(x, y, out, from, to);
            case BXOR -> xor(x, y, out, from, to);
            default -> throw new IllegalArgumentException(op.name());
        }
    }

    @Override
    void add(short[] x, long y, short[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            out[i] = (short) (x[i] + RawMemory.getShort(y + 2L * i));
        }
    }

    private static void sum(short[] x, short[] y, short[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            out[i] = (short) (x[i] + y[i]);
        }
    }

    private static void product(short[] x, short[] y, short[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            out[i] = (short) (x[i] * y[i]);
        }
    }

    private static void and(short[] x, short[] y, short[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            out[i] = (short) (x[i] & y[i]);
        }
    }

    private static void or(short[] x, short[] y, short[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            out[i] = (short) (x[i] | y[i]);
        }
    }

    private static void xor(short[] x, short[] y, short[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            out[i] = (short) (x[i] ^ y[i]);
        }
    }
}
