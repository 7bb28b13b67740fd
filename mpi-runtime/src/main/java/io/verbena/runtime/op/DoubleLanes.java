package io.verbena.runtime.op;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;

import io.verbena.runtime.datatype.Predefined;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;

/** The loops over doubles. */
final class DoubleLanes extends Lanes<DoubleBuffer, double[]> {
    DoubleLanes(Operand left, Operand right) {
        super(JAVA_DOUBLE_UNALIGNED, new double[BLOCK], left, right);
    }

    @Override
    DoubleBuffer view(ByteBuffer bytes) {
        return bytes.asDoubleBuffer();
    }

    @Override
    void apply(
            PredefinedOp op, Predefined type, DoubleBuffer x, int xAt, DoubleBuffer y, int yAt, double[] out, int at) {
        switch (op) {
            case MAX -> max(x, xAt, y, yAt, out, at);
            case MIN -> min(x, xAt, y, yAt, out, at);
            case SUM -> sum(x, xAt, y, yAt, out, at);
            case PROD -> product(x, xAt, y, yAt, out, at);
            default -> throw new IllegalArgumentException(op.name());
        }
    }

    private static void max(DoubleBuffer x, int xAt, DoubleBuffer y, int yAt, double[] out, int at) {
        for (int i = 0; i < BLOCK; i++) {
            out[at + i] = Math.max(x.get(xAt + i), y.get(yAt + i));
        }
    }

    private static void min(DoubleBuffer x, int xAt, DoubleBuffer y, int yAt, double[] out, int at) {
        for (int i = 0; i < BLOCK; i++) {
            out[at + i] = Math.min(x.get(xAt + i), y.get(yAt + i));
        }
    }

    private static void sum(DoubleBuffer x, int xAt, DoubleBuffer y, int yAt, double[] out, int at) {
        for (int i = 0; i < BLOCK; i++) {
            out[at + i] = x.get(xAt + i) + y.get(yAt + i);
        }
    }

    private static void product(DoubleBuffer x, int xAt, DoubleBuffer y, int yAt, double[] out, int at) {
        for (int i = 0; i < BLOCK; i++) {
            out[at + i] = x.get(xAt + i) * y.get(yAt + i);
        }
    }
}
