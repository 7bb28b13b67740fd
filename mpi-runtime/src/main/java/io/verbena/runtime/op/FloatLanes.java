package io.verbena.runtime.op;

import io.verbena.platform.memory.RawMemory;
import io.verbena.runtime.datatype.Predefined;

/** The loops over floats. */
final class FloatLanes extends Lanes<float[]> {
    FloatLanes() {
        super(Float.BYTES, new float[ROOM / Float.BYTES], new float[ROOM / Float.BYTES]);
    }

    @Override
    void apply(PredefinedOp op, Predefined type, float[] x, float[] y, float[] out, int from, int to) {
        switch (op) {
            case MAX -> max(x, y, out, from, to);
            case MIN -> min(x, y, out, from, to);
            case SUM -> sum(x, y, out, from, to);
            case PROD -> product(x, y, out, from, to);
            default -> throw new IllegalArgumentException(op.name());
        }
    }

    @Override
    void add(float[] x, long y, float[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            out[i] = x[i] + RawMemory.getFloat(y + 4L * i);
        }
    }

    private static void max(float[] x, float[] y, float[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            out[i] = Math.max(x[i], y[i]);
        }
    }

    private static void min(float[] x, float[] y, float[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            out[i] = Math.min(x[i], y[i]);
        }
    }

    private static void sum(float[] x, float[] y, float[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            out[i] = x[i] + y[i];
        }
    }

    private static void product(float[] x, float[] y, float[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            out[i] = x[i] * y[i];
        }
    }
}
