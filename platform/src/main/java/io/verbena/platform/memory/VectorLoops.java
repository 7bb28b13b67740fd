package io.verbena.platform.memory;

import static io.verbena.platform.memory.RawMemory.getDouble;
import static io.verbena.platform.memory.RawMemory.getFloat;
import static io.verbena.platform.memory.RawMemory.getInt;
import static io.verbena.platform.memory.RawMemory.getLong;
import static io.verbena.platform.memory.RawMemory.putDouble;
import static io.verbena.platform.memory.RawMemory.putFloat;
import static io.verbena.platform.memory.RawMemory.putInt;
import static io.verbena.platform.memory.RawMemory.putLong;

import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import java.lang.ref.Reference;
import java.util.Objects;

/**
 * Combines one range of native memory into another where they lie, in loops that C2 vectorises.
 *
 * <p>C2 cannot tell that two addresses are far apart, so it leaves a plain loop scalar. Each turn here reads eight
 * values before it writes any, which makes a vector of eight right wherever they are. With sixteen the loop is too big
 * for C2 to try. Each loop is inlined once for each operation, as a constant, so they are fast only where {@link
 * io.verbena.platform.jit.HotCode#marksApply}. {@code bench/run reductions} shows whether a
 * change has kept them vectorised.
 */
@Hot(onFirstUse = true)
public final class VectorLoops {
    public static final int SUM = 0;
    public static final int PRODUCT = 1;
    public static final int MAX = 2;
    public static final int MIN = 3;
    public static final int AND = 4;
    public static final int OR = 5;
    public static final int XOR = 6;

    private static final int LINE = 64;
    /** A loop is compiled whole only after many calls, and holds up the collector meanwhile. */
    private static final int LINES_A_CALL = 256;

    private VectorLoops() {}

    /**
     * Sets {@code y[i] = x[i] op y[i]} for as much as it can, from the start. The ranges are the same or apart.
     *
     * @param primitive one of {@link Primitives}, or 0 for bytes
     * @return the bytes done, which are whole cache lines; 0 if this memory or operation is not served
     */
    public static long combine(int op, int primitive, Memory x, long xOffset, Memory y, long yOffset, long bytes) {
        if (x.base != null
                || y.base != null
                || x.readable < 0
                || y.writable < 0
                || !x.safeForLibc
                || !y.safeForLibc
                || (op < AND && isNarrow(primitive))) {
            return 0;
        }
        long from = x.offset + Objects.checkFromIndexSize(xOffset, bytes, x.size);
        long to = y.offset + Objects.checkFromIndexSize(yOffset, bytes, y.size);
        long lines = bytes / LINE;
        try {
            for (long done = 0; done < lines; done += LINES_A_CALL) {
                combine(op, primitive, from + done * LINE, to + done * LINE, (int)
                        Math.min(lines - done, LINES_A_CALL));
            }
        } finally {
            Reference.reachabilityFence(x);
            Reference.reachabilityFence(y);
        }
        return lines * LINE;
    }

    /** Changes nothing, but C2 vectorises a loop only if it can see that the index is small. */
    @Inline
    private static int bounded(int turns) {
        return turns & (4 * LINES_A_CALL - 1);
    }

    private static boolean isNarrow(int primitive) {
        return (primitive & (Primitives.INT | Primitives.LONG | Primitives.FLOAT | Primitives.DOUBLE)) == 0;
    }

    private static void combine(int op, int primitive, long x, long y, int lines) {
        if (primitive == Primitives.DOUBLE) {
            doublesOf(op, x, y, lines);
        } else if (primitive == Primitives.FLOAT) {
            floatsOf(op, x, y, lines);
        } else if (primitive == Primitives.LONG || op >= AND) {
            longsOf(op, x, y, lines);
        } else {
            intsOf(op, x, y, lines);
        }
    }

    private static void doublesOf(int op, long x, long y, int lines) {
        switch (op) {
            case SUM -> sumOfDoubles(x, y, lines);
            case PRODUCT -> productOfDoubles(x, y, lines);
            case MAX -> maxOfDoubles(x, y, lines);
            default -> minOfDoubles(x, y, lines);
        }
    }

    private static void floatsOf(int op, long x, long y, int lines) {
        switch (op) {
            case SUM -> sumOfFloats(x, y, lines);
            case PRODUCT -> productOfFloats(x, y, lines);
            case MAX -> maxOfFloats(x, y, lines);
            default -> minOfFloats(x, y, lines);
        }
    }

    private static void intsOf(int op, long x, long y, int lines) {
        switch (op) {
            case SUM -> sumOfInts(x, y, lines);
            case PRODUCT -> productOfInts(x, y, lines);
            case MAX -> maxOfInts(x, y, lines);
            default -> minOfInts(x, y, lines);
        }
    }

    private static void longsOf(int op, long x, long y, int lines) {
        switch (op) {
            case SUM -> sumOfLongs(x, y, lines);
            case PRODUCT -> productOfLongs(x, y, lines);
            case MAX -> maxOfLongs(x, y, lines);
            case MIN -> minOfLongs(x, y, lines);
            case AND -> andOfLongs(x, y, lines);
            case OR -> orOfLongs(x, y, lines);
            default -> xorOfLongs(x, y, lines);
        }
    }

    // A method for each loop, which is never inlined, so that a new operation does not have the others compiled again.

    @Cold
    private static void sumOfDoubles(long x, long y, int lines) {
        doubles(SUM, x, y, lines);
    }

    @Cold
    private static void productOfDoubles(long x, long y, int lines) {
        doubles(PRODUCT, x, y, lines);
    }

    @Cold
    private static void maxOfDoubles(long x, long y, int lines) {
        doubles(MAX, x, y, lines);
    }

    @Cold
    private static void minOfDoubles(long x, long y, int lines) {
        doubles(MIN, x, y, lines);
    }

    @Cold
    private static void sumOfFloats(long x, long y, int lines) {
        floats(SUM, x, y, lines);
    }

    @Cold
    private static void productOfFloats(long x, long y, int lines) {
        floats(PRODUCT, x, y, lines);
    }

    @Cold
    private static void maxOfFloats(long x, long y, int lines) {
        floats(MAX, x, y, lines);
    }

    @Cold
    private static void minOfFloats(long x, long y, int lines) {
        floats(MIN, x, y, lines);
    }

    @Cold
    private static void sumOfInts(long x, long y, int lines) {
        ints(SUM, x, y, lines);
    }

    @Cold
    private static void productOfInts(long x, long y, int lines) {
        ints(PRODUCT, x, y, lines);
    }

    @Cold
    private static void maxOfInts(long x, long y, int lines) {
        ints(MAX, x, y, lines);
    }

    @Cold
    private static void minOfInts(long x, long y, int lines) {
        ints(MIN, x, y, lines);
    }

    @Cold
    private static void sumOfLongs(long x, long y, int lines) {
        longs(SUM, x, y, lines);
    }

    @Cold
    private static void productOfLongs(long x, long y, int lines) {
        longs(PRODUCT, x, y, lines);
    }

    @Cold
    private static void maxOfLongs(long x, long y, int lines) {
        longs(MAX, x, y, lines);
    }

    @Cold
    private static void minOfLongs(long x, long y, int lines) {
        longs(MIN, x, y, lines);
    }

    @Cold
    private static void andOfLongs(long x, long y, int lines) {
        longs(AND, x, y, lines);
    }

    @Cold
    private static void orOfLongs(long x, long y, int lines) {
        longs(OR, x, y, lines);
    }

    @Cold
    private static void xorOfLongs(long x, long y, int lines) {
        longs(XOR, x, y, lines);
    }

    @Inline
    private static void doubles(int op, long x, long y, int lines) {
        for (int i = 0, turns = bounded(lines); i < turns; i++) {
            long at = 64L * i;
            double x0 = getDouble(x + at);
            double x1 = getDouble(x + at + 8);
            double x2 = getDouble(x + at + 16);
            double x3 = getDouble(x + at + 24);
            double x4 = getDouble(x + at + 32);
            double x5 = getDouble(x + at + 40);
            double x6 = getDouble(x + at + 48);
            double x7 = getDouble(x + at + 56);
            putDouble(y + at, of(op, x0, getDouble(y + at)));
            putDouble(y + at + 8, of(op, x1, getDouble(y + at + 8)));
            putDouble(y + at + 16, of(op, x2, getDouble(y + at + 16)));
            putDouble(y + at + 24, of(op, x3, getDouble(y + at + 24)));
            putDouble(y + at + 32, of(op, x4, getDouble(y + at + 32)));
            putDouble(y + at + 40, of(op, x5, getDouble(y + at + 40)));
            putDouble(y + at + 48, of(op, x6, getDouble(y + at + 48)));
            putDouble(y + at + 56, of(op, x7, getDouble(y + at + 56)));
        }
    }

    @Inline
    private static void floats(int op, long x, long y, int lines) {
        for (int i = 0, turns = bounded(2 * lines); i < turns; i++) {
            long at = 32L * i;
            float x0 = getFloat(x + at);
            float x1 = getFloat(x + at + 4);
            float x2 = getFloat(x + at + 8);
            float x3 = getFloat(x + at + 12);
            float x4 = getFloat(x + at + 16);
            float x5 = getFloat(x + at + 20);
            float x6 = getFloat(x + at + 24);
            float x7 = getFloat(x + at + 28);
            putFloat(y + at, of(op, x0, getFloat(y + at)));
            putFloat(y + at + 4, of(op, x1, getFloat(y + at + 4)));
            putFloat(y + at + 8, of(op, x2, getFloat(y + at + 8)));
            putFloat(y + at + 12, of(op, x3, getFloat(y + at + 12)));
            putFloat(y + at + 16, of(op, x4, getFloat(y + at + 16)));
            putFloat(y + at + 20, of(op, x5, getFloat(y + at + 20)));
            putFloat(y + at + 24, of(op, x6, getFloat(y + at + 24)));
            putFloat(y + at + 28, of(op, x7, getFloat(y + at + 28)));
        }
    }

    @Inline
    private static void ints(int op, long x, long y, int lines) {
        for (int i = 0, turns = bounded(2 * lines); i < turns; i++) {
            long at = 32L * i;
            int x0 = getInt(x + at);
            int x1 = getInt(x + at + 4);
            int x2 = getInt(x + at + 8);
            int x3 = getInt(x + at + 12);
            int x4 = getInt(x + at + 16);
            int x5 = getInt(x + at + 20);
            int x6 = getInt(x + at + 24);
            int x7 = getInt(x + at + 28);
            putInt(y + at, of(op, x0, getInt(y + at)));
            putInt(y + at + 4, of(op, x1, getInt(y + at + 4)));
            putInt(y + at + 8, of(op, x2, getInt(y + at + 8)));
            putInt(y + at + 12, of(op, x3, getInt(y + at + 12)));
            putInt(y + at + 16, of(op, x4, getInt(y + at + 16)));
            putInt(y + at + 20, of(op, x5, getInt(y + at + 20)));
            putInt(y + at + 24, of(op, x6, getInt(y + at + 24)));
            putInt(y + at + 28, of(op, x7, getInt(y + at + 28)));
        }
    }

    @Inline
    private static void longs(int op, long x, long y, int lines) {
        for (int i = 0, turns = bounded(lines); i < turns; i++) {
            long at = 64L * i;
            long x0 = getLong(x + at);
            long x1 = getLong(x + at + 8);
            long x2 = getLong(x + at + 16);
            long x3 = getLong(x + at + 24);
            long x4 = getLong(x + at + 32);
            long x5 = getLong(x + at + 40);
            long x6 = getLong(x + at + 48);
            long x7 = getLong(x + at + 56);
            putLong(y + at, of(op, x0, getLong(y + at)));
            putLong(y + at + 8, of(op, x1, getLong(y + at + 8)));
            putLong(y + at + 16, of(op, x2, getLong(y + at + 16)));
            putLong(y + at + 24, of(op, x3, getLong(y + at + 24)));
            putLong(y + at + 32, of(op, x4, getLong(y + at + 32)));
            putLong(y + at + 40, of(op, x5, getLong(y + at + 40)));
            putLong(y + at + 48, of(op, x6, getLong(y + at + 48)));
            putLong(y + at + 56, of(op, x7, getLong(y + at + 56)));
        }
    }

    @Inline
    private static double of(int op, double a, double b) {
        return op == SUM ? a + b : op == PRODUCT ? a * b : op == MAX ? Math.max(a, b) : Math.min(a, b);
    }

    @Inline
    private static float of(int op, float a, float b) {
        return op == SUM ? a + b : op == PRODUCT ? a * b : op == MAX ? Math.max(a, b) : Math.min(a, b);
    }

    @Inline
    private static int of(int op, int a, int b) {
        return op == SUM ? a + b : op == PRODUCT ? a * b : op == MAX ? Math.max(a, b) : Math.min(a, b);
    }

    @Inline
    private static long of(int op, long a, long b) {
        if (op >= AND) {
            return op == AND ? a & b : op == OR ? a | b : a ^ b;
        }
        return op == SUM ? a + b : op == PRODUCT ? a * b : op == MAX ? Math.max(a, b) : Math.min(a, b);
    }
}
