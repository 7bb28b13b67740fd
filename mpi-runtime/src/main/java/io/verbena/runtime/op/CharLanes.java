package io.verbena.runtime.op;

import io.verbena.platform.memory.RawMemory;
import io.verbena.runtime.datatype.Predefined;

/** The loops over chars that C2 vectorises. {@link IntLanes} has the rest. */
final class CharLanes extends Lanes<char[]> {
    CharLanes() {
        super(Character.BYTES, new char[ROOM / Character.BYTES], new char[ROOM / Character.BYTES]);
    }

    @Override
    void apply(PredefinedOp op, Predefined type, char[] x, char[] y, char[] out, int from, int to) {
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
    void add(char[] x, long y, char[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            out[i] = (char) (x[i] + RawMemory.getShort(y + 2L * i));
        }
    }

    private static void sum(char[] x, char[] y, char[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            out[i] = (char) (x[i] + y[i]);
        }
    }

    private static void product(char[] x, char[] y, char[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            out[i] = (char) (x[i] * y[i]);
        }
    }

    private static void and(char[] x, char[] y, char[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            out[i] = (char) (x[i] & y[i]);
        }
    }

    private static void or(char[] x, char[] y, char[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            out[i] = (char) (x[i] | y[i]);
        }
    }

    private static void xor(char[] x, char[] y, char[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            out[i] = (char) (x[i] ^ y[i]);
        }
    }
}
