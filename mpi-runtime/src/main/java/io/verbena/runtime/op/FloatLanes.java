package io.verbena.runtime.op;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;

import io.verbena.runtime.datatype.Predefined;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;

/** The loops over floats. */
final class FloatLanes extends Lanes<FloatBuffer, float[]> {
    FloatLanes(Operand left, Operand right) {
        super(JAVA_FLOAT_UNALIGNED, new float[BLOCK], left, right);
    }

    @Override
    FloatBuffer view(ByteBuffer bytes) {
        return bytes.asFloatBuffer();
    }

    @Override
    void apply(PredefinedOp op, Predefined type, FloatBuffer x, int xAt, FloatBuffer y, int yAt, float[] out, int at) {
        switch (op) {
            case MAX -> max(x, xAt, y, yAt, out, at);
            case MIN -> min(x, xAt, y, yAt, out, at);
            case SUM -> sum(x, xAt, y, yAt, out, at);
            case PROD -> product(x, xAt, y, yAt, out, at);
            default -> throw new IllegalArgumentException(op.name());
        }
    }

    private static void max(FloatBuffer x, int xAt, FloatBuffer y, int yAt, float[] out, int at) {
        for (int i = 0; i < BLOCK; i++) {
            out[at + i] = Math.max(x.get(xAt + i), y.get(yAt + i));
        }
    }

    private static void min(FloatBuffer x, int xAt, FloatBuffer y, int yAt, float[] out, int at) {
        for (int i = 0; i < BLOCK; i++) {
            out[at + i] = Math.min(x.get(xAt + i), y.get(yAt + i));
        }
    }

    private static void sum(FloatBuffer x, int xAt, FloatBuffer y, int yAt, float[] out, int at) {
        for (int i = 0; i < BLOCK; i++) {
            out[at + i] = x.get(xAt + i) + y.get(yAt + i);
        }
    }

    private static void product(FloatBuffer x, int xAt, FloatBuffer y, int yAt, float[] out, int at) {
        for (int i = 0; i < BLOCK; i++) {
            out[at + i] = x.get(xAt + i) * y.get(yAt + i);
        }
    }
}
