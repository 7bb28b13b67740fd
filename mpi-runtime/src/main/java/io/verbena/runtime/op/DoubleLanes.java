package io.verbena.runtime.op;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;

import io.verbena.runtime.datatype.Predefined;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;

/** The loops over doubles. */
final class DoubleLanes extends Lanes<DoubleBuffer, double[]> {
    DoubleLanes(Operand left, Operand right) {
        super(JAVA_DOUBLE_UNALIGNED, new double[Operand.CHUNK / Double.BYTES], left, right);
    }

    @Override
    DoubleBuffer view(ByteBuffer bytes) {
        return bytes.asDoubleBuffer();
    }

    @Override
    void apply(
            PredefinedOp op,
            Predefined type,
            DoubleBuffer x,
            int xAt,
            DoubleBuffer y,
            int yAt,
            double[] out,
            int at,
            int n) {
        switch (op) {
            case MAX -> max(x, xAt, y, yAt, out, at, n);
            case MIN -> min(x, xAt, y, yAt, out, at, n);
            case SUM -> sum(x, xAt, y, yAt, out, at, n);
            case PROD -> product(x, xAt, y, yAt, out, at, n);
            default -> throw new IllegalArgumentException(op.name());
        }
    }

    private static void max(DoubleBuffer x, int xAt, DoubleBuffer y, int yAt, double[] out, int at, int n) {
        for (int i = 0; i < n; i++) {
            out[at + i] = Math.max(x.get(xAt + i), y.get(yAt + i));
        }
    }

    private static void min(DoubleBuffer x, int xAt, DoubleBuffer y, int yAt, double[] out, int at, int n) {
        for (int i = 0; i < n; i++) {
            out[at + i] = Math.min(x.get(xAt + i), y.get(yAt + i));
        }
    }

    private static void sum(DoubleBuffer x, int xAt, DoubleBuffer y, int yAt, double[] out, int at, int n) {
        for (int i = 0; i < n; i++) {
            out[at + i] = x.get(xAt + i) + y.get(yAt + i);
        }
    }

    private static void product(DoubleBuffer x, int xAt, DoubleBuffer y, int yAt, double[] out, int at, int n) {
        for (int i = 0; i < n; i++) {
            out[at + i] = x.get(xAt + i) * y.get(yAt + i);
        }
    }
}
