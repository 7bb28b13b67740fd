package io.verbena.system.values;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.verbena.CommunicationException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Values that every rank can make from a seed. */
final class Samples {
    static final List<Class<?>> PRIMITIVES = List.of(
            boolean.class, byte.class, char.class, short.class, int.class, long.class, float.class, double.class);

    /** Bytes on both sides of the limits of a frame, and of the transports' eager messages. */
    static final int[] SIZES = {0, 8, 24, 32, 4080, 4088, 4096, 40_000, 300_000};

    record Point(int id, double x, double y) {}

    private Samples() {}

    static Object array(Class<?> primitive, int bytes, long seed) {
        int width = primitive == boolean.class || primitive == byte.class
                ? 1
                : primitive == char.class || primitive == short.class
                        ? 2
                        : primitive == int.class || primitive == float.class ? 4 : 8;
        Object array = Array.newInstance(primitive, bytes / width);
        Random random = new Random(seed);
        for (int i = 0; i < bytes / width; i += 1 + i / 64) {
            int drawn = random.nextInt(1, 100);
            Array.set(
                    array,
                    i,
                    primitive == boolean.class
                            ? (Object) (drawn % 2 == 0)
                            : primitive == char.class ? (Object) (char) drawn : (Object) (byte) drawn);
        }
        return array;
    }

    static double[] doubles(int count, long seed) {
        return new Random(seed).ints(count, -1000, 1000).asDoubleStream().toArray();
    }

    /** One of each family, and of another length for each seed. */
    static List<Object> everyKind(int seed) {
        List<Object> values = new ArrayList<>(Arrays.asList(
                null,
                true,
                (byte) -seed,
                (char) (0xff00 + seed),
                (short) -seed,
                -seed,
                -1L - seed,
                seed + 0.5f,
                seed - 0.25,
                "sample \u00e9 " + seed,
                "long ".repeat(2000 + seed),
                new Point(seed, 1, 2),
                List.of(new Point(seed, 3, 4), new Point(1, 5, 6)),
                Map.of("cost", BigDecimal.valueOf(seed, 2)),
                Arena.ofAuto().allocateFrom(ValueLayout.JAVA_DOUBLE, doubles(3 + 700 * seed, seed))));
        values.add(array(boolean.class, 5 + 3000 * seed, seed));
        values.add(doubles(seed, seed));
        values.add(doubles(20_000 + seed, seed));
        return values;
    }

    static void assertSame(Object actual, Object expected) {
        if (expected instanceof MemorySegment segment) {
            assertThat(((MemorySegment) actual).mismatch(segment)).isEqualTo(-1);
        } else {
            assertThat(actual).isEqualTo(expected);
        }
    }

    static void assertFails(ThrowingCallable call, int errorClass, String... words) {
        CommunicationException failure = catchThrowableOfType(CommunicationException.class, call);
        assertThat(failure).isNotNull().hasMessageContainingAll(words);
        assertThat(failure.errorClass()).isEqualTo(errorClass);
    }
}
