package io.verbena.runtime.op;

import io.verbena.platform.memory.Copies;
import io.verbena.platform.memory.Memory;
import io.verbena.runtime.datatype.Predefined;
import java.nio.ByteBuffer;

/** The operations that look at both parts of an element: MINLOC and MAXLOC on pairs, and the complex product. */
final class Composites {
    private final ReductionOperand left;
    private final ReductionOperand right;

    Composites(ReductionOperand left, ReductionOperand right) {
        this.left = left;
        this.right = right;
    }

    void reduce(
            PredefinedOp op,
            Predefined type,
            Memory x,
            long xOffset,
            Memory y,
            long yOffset,
            Memory out,
            long outOffset,
            long bytes) {
        int chunk = ReductionOperand.CHUNK - ReductionOperand.CHUNK % type.size();
        for (long done = 0; done < bytes; done += chunk) {
            int length = (int) Math.min(bytes - done, chunk);
            left.load(x, xOffset + done, length);
            right.load(y, yOffset + done, length);
            if (type == Predefined.DOUBLE_COMPLEX) {
                multiplyDoubles(left.bytes, right.bytes, length);
            } else if (type == Predefined.FLOAT_COMPLEX) {
                multiplyFloats(left.bytes, right.bytes, length);
            } else {
                locate(op == PredefinedOp.MAXLOC ? 1 : -1, type, left.bytes, right.bytes, length);
            }
            Copies.copy(right.memory, 0, out, outOffset + done, length);
        }
    }

    private static void multiplyDoubles(ByteBuffer x, ByteBuffer inOut, int length) {
        for (int at = 0; at < length; at += 2 * Double.BYTES) {
            double a = x.getDouble(at);
            double b = x.getDouble(at + Double.BYTES);
            double c = inOut.getDouble(at);
            double d = inOut.getDouble(at + Double.BYTES);
            inOut.putDouble(at, a * c - b * d).putDouble(at + Double.BYTES, a * d + b * c);
        }
    }

    private static void multiplyFloats(ByteBuffer x, ByteBuffer inOut, int length) {
        for (int at = 0; at < length; at += 2 * Float.BYTES) {
            float a = x.getFloat(at);
            float b = x.getFloat(at + Float.BYTES);
            float c = inOut.getFloat(at);
            float d = inOut.getFloat(at + Float.BYTES);
            inOut.putFloat(at, a * c - b * d).putFloat(at + Float.BYTES, a * d + b * c);
        }
    }

    /** Keeps the pair whose value is further in the given direction, or else the one with the lower index. */
    private static void locate(int direction, Predefined type, ByteBuffer x, ByteBuffer inOut, int length) {
        int index = type.size() - Integer.BYTES;
        for (int at = 0; at < length; at += type.size()) {
            int order = compare(direction, type, x, inOut, at);
            if (order > 0 || (order == 0 && x.getInt(at + index) < inOut.getInt(at + index))) {
                // Every pair has 6 to 12 bytes, which these overlapping pieces cover.
                inOut.putInt(at, x.getInt(at))
                        .putInt(at + index / 2, x.getInt(at + index / 2))
                        .putInt(at + index, x.getInt(at + index));
            }
        }
    }

    private static int compare(int direction, Predefined type, ByteBuffer x, ByteBuffer y, int at) {
        return switch (type) {
            case DOUBLE_INT -> compareReals(direction, x.getDouble(at), y.getDouble(at));
            case FLOAT_INT -> compareReals(direction, x.getFloat(at), y.getFloat(at));
            case LONG_INT -> direction * Long.compare(x.getLong(at), y.getLong(at));
            case SHORT_INT -> direction * Short.compare(x.getShort(at), y.getShort(at));
            default -> direction * Integer.compare(x.getInt(at), y.getInt(at));
        };
    }

    /** NaN wins in both directions, as it does in MAX and MIN, so that the order of the operands never matters. */
    private static int compareReals(int direction, double a, double b) {
        return a == b ? 0 : Double.compare(direction * a, direction * b);
    }
}
