package io.verbena.runtime.op;

import io.verbena.platform.memory.RawMemory;
import io.verbena.runtime.datatype.Predefined;

/** The loops over doubles. */
final class DoubleLanes extends Lanes<double[]> {
    DoubleLanes() {
        super(Double.BYTES, new double[ROOM / Double.BYTES], new double[ROOM / Double.BYTES]);
    }

    @Override
    void apply(PredefinedOp op, Predefined type, double[] x, double[] y, double[] out, int from, int to) {
        switch (op) {
            case MAX -> max(x, y, out, from, to);
            case MIN -> min(x, y, out, from, to);
            case SUM -> sum(x, y, out, from, to);
            case PROD -> product(x, y, out, from, to);
            default -> throw new IllegalArgumentException(op.name());
        }
    }

    @Override
    void add(double[] x, long y, double[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            out[i] = x[i] + RawMemory.getDouble(y + 8L * i);
        }
    }

    private static void max(double[] x, double[] y, double[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            out[i] = Math.max(x[i], y[i]);
        }
    }

    private static void min(double[] x, double[] y, double[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            out[i] = Math.min(x[i], y[i]);
        }
    }

    private static void sum(double[] x, double[] y, double[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            out[i] = x[i] + y[i];
        }
    }

    private static void product(double[] x, double[] y, double[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            out[i] = x[i] * y[i];
        }
    }
}
