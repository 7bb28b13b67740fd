package io.verbena.runtime.op;

import io.verbena.platform.memory.RawMemory;
import io.verbena.runtime.datatype.Predefined;

/** The loops over bytes that C2 vectorises. {@link IntLanes} has the rest. */
final class ByteLanes extends Lanes<byte[]> {
    ByteLanes() {
        super(Byte.BYTES, new byte[ROOM], new byte[ROOM]);
    }

    @Override
    void apply(PredefinedOp op, Predefined type, byte[] x, byte[] y, byte[] out, int from, int to) {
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
    void add(byte[] x, long y, byte[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            out[i] = (byte) (x[i] + RawMemory.getByte(y + i));
        }
    }

    private static void sum(byte[] x, byte[] y, byte[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            out[i] = (byte) (x[i] + y[i]);
        }
    }

    private static void product(byte[] x, byte[] y, byte[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            out[i] = (byte) (x[i] * y[i]);
        }
    }

    private static void and(byte[] x, byte[] y, byte[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            out[i] = (byte) (x[i] & y[i]);
        }
    }

    private static void or(byte[] x, byte[] y, byte[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            out[i] = (byte) (x[i] | y[i]);
        }
    }

    private static void xor(byte[] x, byte[] y, byte[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            out[i] = (byte) (x[i] ^ y[i]);
        }
    }
}
