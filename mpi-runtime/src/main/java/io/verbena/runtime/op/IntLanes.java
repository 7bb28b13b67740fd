package io.verbena.runtime.op;

import io.verbena.runtime.datatype.Predefined;

/** The loops over ints, and over narrower types as fields of an int, since C2 vectorises little of their arithmetic. */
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
            case SUM -> {
                if (bits == Integer.SIZE) {
                    sum(x, y, out, from, to);
                } else {
                    fieldSum(signs, x, y, out, from, to);
                }
            }
            case PROD -> {
                if (bits == Integer.SIZE) {
                    product(x, y, out, from, to);
                } else if (bits == Short.SIZE) {
                    shortProduct(x, y, out, from, to);
                } else {
                    byteProduct(x, y, out, from, to);
                }
            }
            case BAND -> and(x, y, out, from, to);
            case BOR -> or(x, y, out, from, to);
            case BXOR -> xor(x, y, out, from, to);
            case LAND -> logicalAnd(signs, top, x, y, out, from, to);
            case LOR -> logicalOr(signs, top, x, y, out, from, to);
            case LXOR -> logicalXor(signs, top, x, y, out, from, to);
            default -> throw new IllegalArgumentException(op.name());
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

    private static void fieldSum(int signs, int[] x, int[] y, int[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            int a = x[i];
            int b = y[i];
            out[i] = ((a & ~signs) + (b & ~signs)) ^ ((a ^ b) & signs);
        }
    }

    private static void shortProduct(int[] x, int[] y, int[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            int a = x[i];
            int b = y[i];
            out[i] = (a * b & 0xffff) | (a >>> 16) * (b & 0xffff0000);
        }
    }

    private static void byteProduct(int[] x, int[] y, int[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            int a = x[i];
            int b = y[i];
            out[i] = (a * b & 0xff)
                    | ((a >>> 8) * (b & 0xff00) & 0xff00)
                    | ((a >>> 16) * (b & 0xff0000) & 0xff0000)
                    | (a >>> 24) * (b & 0xff000000);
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
