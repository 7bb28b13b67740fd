package io.verbena.runtime.op;

import static io.verbena.platform.memory.RawMemory.getDouble;
import static io.verbena.platform.memory.RawMemory.getFloat;
import static io.verbena.platform.memory.RawMemory.getInt;
import static io.verbena.platform.memory.RawMemory.getLong;
import static io.verbena.platform.memory.RawMemory.getShort;
import static io.verbena.platform.memory.RawMemory.putDouble;
import static io.verbena.platform.memory.RawMemory.putFloat;
import static io.verbena.platform.memory.RawMemory.putInt;
import static io.verbena.platform.memory.RawMemory.putLong;
import static io.verbena.platform.memory.RawMemory.putShort;

import io.verbena.platform.memory.Copies;
import io.verbena.platform.memory.Memory;
import io.verbena.runtime.datatype.Predefined;
import java.lang.ref.Reference;
import java.util.Objects;

/** The operations that look at both parts of an element: MINLOC and MAXLOC on pairs, and the complex product. */
final class Composites {
    private final ReductionOperand left;
    private final ReductionOperand right;

    Composites(ReductionOperand left, ReductionOperand right) {
        this.left = left;
        this.right = right;
    }

    /**
     * @param stride from one element to the next. It is more than the type's size only where {@code out} is {@code y}.
     * @param bytes up to the end of the last element's data
     */
    void reduce(
            PredefinedOp op,
            Predefined type,
            int stride,
            Memory x,
            long xOffset,
            Memory y,
            long yOffset,
            Memory out,
            long outOffset,
            long bytes) {
        Objects.checkFromIndexSize(xOffset, bytes, x.size());
        Objects.checkFromIndexSize(outOffset, bytes, out.size());
        boolean inPlace = y.equals(out) && yOffset == outOffset && out.hasStableAddress() && !out.isReadOnly();
        int chunk = ReductionOperand.CHUNK - ReductionOperand.CHUNK % stride;
        try {
            for (long done = 0; done < bytes; done += chunk) {
                int length = (int) Math.min(bytes - done, chunk);
                long in = x.hasStableAddress() ? x.start() + xOffset + done : left.load(x, xOffset + done, length);
                long inOut = inPlace ? out.start() + outOffset + done : right.load(y, yOffset + done, length);
                combine(op, type, stride, in, inOut, Math.ceilDiv(length, stride));
                if (!inPlace) {
                    Copies.copy(right.memory, 0, out, outOffset + done, length);
                }
            }
        } finally {
            Reference.reachabilityFence(x);
            Reference.reachabilityFence(out);
        }
    }

    /** The loops are raw, since through a {@code ByteBuffer} they take many times as long until they are fully compiled. */
    private static void combine(PredefinedOp op, Predefined type, int stride, long x, long inOut, int count) {
        int direction = op == PredefinedOp.MAXLOC ? 1 : -1;
        switch (type) {
            case DOUBLE_COMPLEX -> multiplyDoubles(x, inOut, count);
            case FLOAT_COMPLEX -> multiplyFloats(x, inOut, count);
            case DOUBLE_INT -> locateDoubles(direction, stride, x, inOut, count);
            case FLOAT_INT -> locateFloats(direction, x, inOut, count);
            case LONG_INT -> locateLongs(direction, stride, x, inOut, count);
            case SHORT_INT -> locateShorts(direction, stride, x, inOut, count);
            default -> locateInts(direction, x, inOut, count);
        }
    }

    private static void multiplyDoubles(long x, long inOut, int count) {
        for (int i = 0; i < count; i++) {
            long at = 2L * Double.BYTES * i;
            double a = getDouble(x + at);
            double b = getDouble(x + at + Double.BYTES);
            double c = getDouble(inOut + at);
            double d = getDouble(inOut + at + Double.BYTES);
            putDouble(inOut + at, a * c - b * d);
            putDouble(inOut + at + Double.BYTES, a * d + b * c);
        }
    }

    private static void multiplyFloats(long x, long inOut, int count) {
        for (int i = 0; i < count; i++) {
            long at = 2L * Float.BYTES * i;
            float a = getFloat(x + at);
            float b = getFloat(x + at + Float.BYTES);
            float c = getFloat(inOut + at);
            float d = getFloat(inOut + at + Float.BYTES);
            putFloat(inOut + at, a * c - b * d);
            putFloat(inOut + at + Float.BYTES, a * d + b * c);
        }
    }

    private static void locateDoubles(int direction, int stride, long x, long inOut, int count) {
        for (int i = 0; i < count; i++) {
            long at = (long) stride * i;
            keepBetter(
                    compareReals(direction, getDouble(x + at), getDouble(inOut + at)),
                    x + at,
                    inOut + at,
                    Double.BYTES);
        }
    }

    private static void locateFloats(int direction, long x, long inOut, int count) {
        for (int i = 0; i < count; i++) {
            long at = (long) (Float.BYTES + Integer.BYTES) * i;
            keepBetter(
                    compareReals(direction, getFloat(x + at), getFloat(inOut + at)), x + at, inOut + at, Float.BYTES);
        }
    }

    private static void locateLongs(int direction, int stride, long x, long inOut, int count) {
        for (int i = 0; i < count; i++) {
            long at = (long) stride * i;
            keepBetter(direction * Long.compare(getLong(x + at), getLong(inOut + at)), x + at, inOut + at, Long.BYTES);
        }
    }

    private static void locateInts(int direction, long x, long inOut, int count) {
        for (int i = 0; i < count; i++) {
            long at = (long) (Integer.BYTES + Integer.BYTES) * i;
            keepBetter(
                    direction * Integer.compare(getInt(x + at), getInt(inOut + at)), x + at, inOut + at, Integer.BYTES);
        }
    }

    private static void locateShorts(int direction, int stride, long x, long inOut, int count) {
        for (int i = 0; i < count; i++) {
            long at = (long) stride * i;
            long index = at + stride - Integer.BYTES;
            short value = getShort(x + at);
            if (isBetter(direction * Integer.compare(value, getShort(inOut + at)), x + index, inOut + index)) {
                putShort(inOut + at, value);
                putInt(inOut + index, getInt(x + index));
            }
        }
    }

    /** Whether the first pair's value is ahead, or else level and its index lower. */
    private static boolean isBetter(int order, long index, long otherIndex) {
        return order > 0 || (order == 0 && getInt(index) < getInt(otherIndex));
    }

    private static void keepBetter(int order, long x, long inOut, int index) {
        if (isBetter(order, x + index, inOut + index)) {
            if (index == Long.BYTES) {
                putLong(inOut, getLong(x));
            } else {
                putInt(inOut, getInt(x));
            }
            putInt(inOut + index, getInt(x + index));
        }
    }

    /** NaN wins in both directions, as it does in MAX and MIN, so that the order of the operands never matters. */
    private static int compareReals(int direction, double a, double b) {
        return a > b ? direction : a < b ? -direction : Boolean.compare(Double.isNaN(a), Double.isNaN(b));
    }
}
