package io.verbena.bench.kernel;

import java.nio.DoubleBuffer;
import java.nio.LongBuffer;
import java.util.function.IntToDoubleFunction;

/** Fills and checks the arrays and buffers that {@link Storage} makes. */
final class Values {
    private Values() {}

    /** Words that differ by place and by seed. */
    static Object filled(Object longs, int seed) {
        LongBuffer words = longs(longs);
        for (int i = 0; i < words.capacity(); i++) {
            words.put(i, word(seed, i));
        }
        return longs;
    }

    /** Checks for what {@link #filled} gives, and leaves zeros. */
    static void expectWords(Object longs, int seed) {
        LongBuffer words = longs(longs);
        for (int i = 0; i < words.capacity(); i++) {
            require(words.get(i) == word(seed, i), i);
            words.put(i, 0);
        }
    }

    static Object filledDoubles(Object doubles, int rank) {
        DoubleBuffer values = doubles(doubles);
        for (int i = 0; i < values.capacity(); i++) {
            values.put(i, value(rank, i));
        }
        return doubles;
    }

    /** Checks the first elements, and leaves zeros. */
    static void expectDoubles(Object doubles, int count, IntToDoubleFunction expected) {
        DoubleBuffer values = doubles(doubles);
        for (int i = 0; i < count; i++) {
            require(values.get(i) == expected.applyAsDouble(i), i);
            values.put(i, 0);
        }
    }

    /** A rank's double at an index. It is whole, so sums are exact in any order. */
    static double value(int rank, int index) {
        return (rank + 1.0) * (index + 1.0);
    }

    /** The sum of {@link #value} over the first ranks. */
    static double sum(int ranks, int index) {
        return ranks * (ranks + 1.0) / 2 * (index + 1.0);
    }

    static void require(boolean right, long index) {
        if (!right) {
            throw new IllegalStateException("element " + index + " is wrong");
        }
    }

    static DoubleBuffer doubles(Object doubles) {
        return doubles instanceof double[] array ? DoubleBuffer.wrap(array) : (DoubleBuffer) doubles;
    }

    private static LongBuffer longs(Object longs) {
        return longs instanceof long[] array ? LongBuffer.wrap(array) : (LongBuffer) longs;
    }

    private static long word(int seed, int index) {
        return (((long) seed << Integer.SIZE) + index + 1) * 0x9E3779B97F4A7C15L;
    }
}
