package io.verbena.runtime.op;

import io.verbena.platform.memory.RawMemory;
import io.verbena.runtime.datatype.Predefined;

/** The loops over ints. Narrower types are compared as fields of an int, since C2 does not vectorise their own comparisons. */
final class IntLanes extends Lanes<int[]> {
    IntLanes() {
        super(Integer.BYTES, new int[ROOM / Integer.BYTES], new int[ROOM / Integer.BYTES]);
    }

    @Override
    void apply(PredefinedOp op, Predefined type, int[] x, int[] y, int[] out, int from, int to) {
        int bits = type.size() * Byte.SIZE;
        int top = bits - 1;
        int signs = bits == Byte.SIZE ? 0x80808080 : bits == Short.SIZE ? 0x80008000 : 0x80000000;
        int bias = type == Predefined.CHAR ? 0 : signs;
        switch (op) {
            case MAX -> {
                if (bits == Integer.SIZE) {
                    max(x, y, out, from, to);
                } else {
                    pick(signs, top, bias, 0, x, y, out, from, to);
                }
            }
            case MIN -> {
                if (bits == Integer.SIZE) {
                    min(x, y, out, from, to);
                } else {
                    pick(signs, top, bias, -1, x, y, out, from, to);
                }
            }
            case SUM -> sum(x, y, out, from, to);
            case PROD -> product(x, y, out, from, to);
            case BAND -> and(x, y, out, from, to);
            case BOR -> or(x, y, out, from, to);
            case BXOR -> xor(x, y, out, from, to);
            case LAND -> logicalAnd(signs, top, x, y, out, from, to);
            case LOR -> logicalOr(signs, top, x, y, out, from, to);
            case LXOR -> logicalXor(signs, top, x, y, out, from, to);
            default -> throw new IllegalArgumentException(op.name());
        }
    }

    @Override
    void add(int[] x, long y, int[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            out[i] = x[i] + RawMemory.getInt(y + 4L * i);
        }
    }

    private static void max(int[] x, int[] y, int[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            out[i] = Math.max(x[i], y[i]);
        }
    }

    private static void min(int[] x, int[] y, int[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            out[i] = Math.min(x[i], y[i]);
        }
    }

    private static void sum(int[] x, int[] y, int[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            out[i] = x[i] + y[i];
        }
    }

    private static void product(int[] x, int[] y, int[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            out[i] = x[i] * y[i];
        }
    }

    private static void and(int[] x, int[] y, int[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            out[i] = x[i] & y[i];
        }
    }

    private static void or(int[] x, int[] y, int[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            out[i] = x[i] | y[i];
        }
    }

    private static void xor(int[] x, int[] y, int[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            out[i] = x[i] ^ y[i];
        }
    }

    /** The greater of each field, or the lesser if {@code flip} is all ones. {@code bias} makes the order signed. */
    private static void pick(int signs, int top, int bias, int flip, int[] x, int[] y, int[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            int a = x[i];
            int b = y[i];
            int differ = a ^ b;
            int lowBitsNotLess = (a | signs) - (b & ~signs);
            int notLess = ((differ & (a ^ bias)) | (~differ & lowBitsNotLess)) & signs;
            int takeA = ((notLess - (notLess >>> top)) | notLess) ^ flip;
            out[i] = b ^ (differ & takeA);
        }
    }

    private static void logicalAnd(int signs, int top, int[] x, int[] y, int[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            out[i] = (nonZero(x[i], signs) & nonZero(y[i], signs)) >>> top;
        }
    }

    private static void logicalOr(int signs, int top, int[] x, int[] y, int[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            out[i] = nonZero(x[i] | y[i], signs) >>> top;
        }
    }

    private static void logicalXor(int signs, int top, int[] x, int[] y, int[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            out[i] = (nonZero(x[i], signs) ^ nonZero(y[i], signs)) >>> top;
        }
    }

    /** The top bit of each field that is not zero. */
    private static int nonZero(int fields, int signs) {
        return (((fields & ~signs) + ~signs) | fields) & signs;
    }
}
