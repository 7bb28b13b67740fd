package io.verbena.runtime.op;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import io.verbena.runtime.datatype.Predefined;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;

/** The loops over ints, and over narrower types as fields of an int, since C2 vectorises little of their arithmetic. */
final class IntLanes extends Lanes<IntBuffer, int[]> {
    IntLanes(Operand left, Operand right) {
        super(JAVA_INT_UNALIGNED, new int[BLOCK], left, right);
    }

    @Override
    IntBuffer view(ByteBuffer bytes) {
        return bytes.asIntBuffer();
    }

    @Override
    void apply(PredefinedOp op, Predefined type, IntBuffer x, int xAt, IntBuffer y, int yAt, int[] out, int at) {
        int bits = type.size() * Byte.SIZE;
        int top = bits - 1;
        int signs = bits == Byte.SIZE ? 0x80808080 : bits == Short.SIZE ? 0x80008000 : 0x80000000;
        int bias = type == Predefined.CHAR ? 0 : signs;
        switch (op) {
            case MAX -> {
                if (bits == Integer.SIZE) {
                    max(x, xAt, y, yAt, out, at);
                } else {
                    pick(signs, top, bias, 0, x, xAt, y, yAt, out, at);
                }
            }
            case MIN -> {
                if (bits == Integer.SIZE) {
                    min(x, xAt, y, yAt, out, at);
                } else {
                    pick(signs, top, bias, -1, x, xAt, y, yAt, out, at);
                }
            }
            case SUM -> {
                if (bits == Integer.SIZE) {
                    sum(x, xAt, y, yAt, out, at);
                } else {
                    fieldSum(signs, x, xAt, y, yAt, out, at);
                }
            }
            case PROD -> {
                if (bits == Integer.SIZE) {
                    product(x, xAt, y, yAt, out, at);
                } else if (bits == Short.SIZE) {
                    shortProduct(x, xAt, y, yAt, out, at);
                } else {
                    byteProduct(x, xAt, y, yAt, out, at);
                }
            }
            case BAND -> and(x, xAt, y, yAt, out, at);
            case BOR -> or(x, xAt, y, yAt, out, at);
            case BXOR -> xor(x, xAt, y, yAt, out, at);
            case LAND -> logicalAnd(signs, top, x, xAt, y, yAt, out, at);
            case LOR -> logicalOr(signs, top, x, xAt, y, yAt, out, at);
            case LXOR -> logicalXor(signs, top, x, xAt, y, yAt, out, at);
            default -> throw new IllegalArgumentException(op.name());
        }
    }

    private static void max(IntBuffer x, int xAt, IntBuffer y, int yAt, int[] out, int at) {
        for (int i = 0; i < BLOCK; i++) {
            out[at + i] = Math.max(x.get(xAt + i), y.get(yAt + i));
        }
    }

    private static void min(IntBuffer x, int xAt, IntBuffer y, int yAt, int[] out, int at) {
        for (int i = 0; i < BLOCK; i++) {
            out[at + i] = Math.min(x.get(xAt + i), y.get(yAt + i));
        }
    }

    private static void sum(IntBuffer x, int xAt, IntBuffer y, int yAt, int[] out, int at) {
        for (int i = 0; i < BLOCK; i++) {
            out[at + i] = x.get(xAt + i) + y.get(yAt + i);
        }
    }

    private static void product(IntBuffer x, int xAt, IntBuffer y, int yAt, int[] out, int at) {
        for (int i = 0; i < BLOCK; i++) {
            out[at + i] = x.get(xAt + i) * y.get(yAt + i);
        }
    }

    private static void and(IntBuffer x, int xAt, IntBuffer y, int yAt, int[] out, int at) {
        for (int i = 0; i < BLOCK; i++) {
            out[at + i] = x.get(xAt + i) & y.get(yAt + i);
        }
    }

    private static void or(IntBuffer x, int xAt, IntBuffer y, int yAt, int[] out, int at) {
        for (int i = 0; i < BLOCK; i++) {
            out[at + i] = x.get(xAt + i) | y.get(yAt + i);
        }
    }

    private static void xor(IntBuffer x, int xAt, IntBuffer y, int yAt, int[] out, int at) {
        for (int i = 0; i < BLOCK; i++) {
            out[at + i] = x.get(xAt + i) ^ y.get(yAt + i);
        }
    }

    private static void fieldSum(int signs, IntBuffer x, int xAt, IntBuffer y, int yAt, int[] out, int at) {
        for (int i = 0; i < BLOCK; i++) {
            int a = x.get(xAt + i);
            int b = y.get(yAt + i);
            out[at + i] = ((a & ~signs) + (b & ~signs)) ^ ((a ^ b) & signs);
        }
    }

    private static void shortProduct(IntBuffer x, int xAt, IntBuffer y, int yAt, int[] out, int at) {
        for (int i = 0; i < BLOCK; i++) {
            int a = x.get(xAt + i);
            int b = y.get(yAt + i);
            out[at + i] = (a * b & 0xffff) | (a >>> 16) * (b & 0xffff0000);
        }
    }

    private static void byteProduct(IntBuffer x, int xAt, IntBuffer y, int yAt, int[] out, int at) {
        for (int i = 0; i < BLOCK; i++) {
            int a = x.get(xAt + i);
            int b = y.get(yAt + i);
            out[at + i] = (a * b & 0xff)
                    | ((a >>> 8) * (b & 0xff00) & 0xff00)
                    | ((a >>> 16) * (b & 0xff0000) & 0xff0000)
                    | (a >>> 24) * (b & 0xff000000);
        }
    }

    /** The greater of each field, or the lesser if {@code flip} is all ones. {@code bias} makes the order signed. */
    private static void pick(
            int signs, int top, int bias, int flip, IntBuffer x, int xAt, IntBuffer y, int yAt, int[] out, int at) {
        for (int i = 0; i < BLOCK; i++) {
            int a = x.get(xAt + i);
            int b = y.get(yAt + i);
            int differ = a ^ b;
            int lowBitsNotLess = (a | signs) - (b & ~signs);
            int notLess = ((differ & (a ^ bias)) | (~differ & lowBitsNotLess)) & signs;
            int takeA = ((notLess - (notLess >>> top)) | notLess) ^ flip;
            out[at + i] = b ^ (differ & takeA);
        }
    }

    private static void logicalAnd(int signs, int top, IntBuffer x, int xAt, IntBuffer y, int yAt, int[] out, int at) {
        for (int i = 0; i < BLOCK; i++) {
            out[at + i] = (nonZero(x.get(xAt + i), signs) & nonZero(y.get(yAt + i), signs)) >>> top;
        }
    }

    private static void logicalOr(int signs, int top, IntBuffer x, int xAt, IntBuffer y, int yAt, int[] out, int at) {
        for (int i = 0; i < BLOCK; i++) {
            out[at + i] = nonZero(x.get(xAt + i) | y.get(yAt + i), signs) >>> top;
        }
    }

    private static void logicalXor(int signs, int top, IntBuffer x, int xAt, IntBuffer y, int yAt, int[] out, int at) {
        for (int i = 0; i < BLOCK; i++) {
            out[at + i] = (nonZero(x.get(xAt + i), signs) ^ nonZero(y.get(yAt + i), signs)) >>> top;
        }
    }

    /** The top bit of each field that is not zero. */
    private static int nonZero(int fields, int signs) {
        return (((fields & ~signs) + ~signs) | fields) & signs;
    }
}
