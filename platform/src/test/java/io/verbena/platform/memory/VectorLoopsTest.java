package io.verbena.platform.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VectorLoopsTest {
    /** More than one call of a loop, and a tail that is no whole line. */
    private static final int BYTES = 40_000 + 24;

    private static Memory random(int seed) {
        byte[] bytes = new byte[BYTES + 16];
        new Random(seed).nextBytes(bytes);
        return Memory.ofLibrary(Arena.ofAuto().allocateFrom(ValueLayout.JAVA_BYTE, bytes));
    }

    @ParameterizedTest
    @ValueSource(ints = {Primitives.INT, Primitives.LONG, Primitives.FLOAT, Primitives.DOUBLE})
    void combinesWholeLinesAndTouchesNothingElse(int primitive) {
        boolean real = primitive == Primitives.FLOAT || primitive == Primitives.DOUBLE;
        int width = primitive == Primitives.INT || primitive == Primitives.FLOAT ? 4 : 8;
        for (int op = VectorLoops.SUM; op <= (real ? VectorLoops.MIN : VectorLoops.XOR); op++) {
            Memory x = random(1);
            Memory y = random(2);
            Memory expected = random(2);
            long done = VectorLoops.combine(op, primitive, x, 3, y, 5, BYTES);
            assertThat(done).isEqualTo(RawMemory.INTERNAL ? 40_000 : 0);
            for (long at = 0; at < done; at += width) {
                long right = scalar(op, primitive, x.get(3 + at, width), expected.get(5 + at, width));
                long found = y.get(5 + at, width);
                expected.put(5 + at, width, isNan(primitive, right) && isNan(primitive, found) ? found : right);
            }
            assertThat(y.segment().mismatch(expected.segment()))
                    .as("operation %d", op)
                    .isEqualTo(-1);
        }
    }

    @Test
    void leavesAloneWhatCouldMoveOrVanish() {
        Memory heap = Memory.of(MemorySegment.ofArray(new long[8]));
        assertThat(VectorLoops.combine(VectorLoops.SUM, Primitives.LONG, heap, 0, random(1), 0, 64))
                .isZero();
        try (Arena arena = Arena.ofShared()) {
            Memory closeable = Memory.of(arena.allocate(64));
            assertThat(VectorLoops.combine(VectorLoops.SUM, Primitives.LONG, random(1), 0, closeable, 0, 64))
                    .isZero();
        }
        assertThat(VectorLoops.combine(VectorLoops.SUM, Primitives.SHORT, random(1), 0, random(2), 0, 64))
                .isZero();
    }

    @Test
    void refusesARangePastTheEnd() {
        assumeTrue(RawMemory.INTERNAL);
        assertThatThrownBy(
                        () -> VectorLoops.combine(VectorLoops.SUM, Primitives.LONG, random(1), 0, random(2), 17, BYTES))
                .isInstanceOf(IndexOutOfBoundsException.class);
    }

    private static boolean isNan(int primitive, long bits) {
        return (primitive == Primitives.DOUBLE && Double.isNaN(Double.longBitsToDouble(bits)))
                || (primitive == Primitives.FLOAT && Float.isNaN(Float.intBitsToFloat((int) bits)));
    }

    private static long scalar(int op, int primitive, long a, long b) {
        if (primitive == Primitives.DOUBLE) {
            return Double.doubleToRawLongBits(real(op, Double.longBitsToDouble(a), Double.longBitsToDouble(b)));
        }
        if (primitive == Primitives.FLOAT) {
            return Float.floatToRawIntBits(
                    (float) real(op, Float.intBitsToFloat((int) a), Float.intBitsToFloat((int) b)));
        }
        return new long[] {a + b, a * b, Math.max(a, b), Math.min(a, b), a & b, a | b, a ^ b}[op];
    }

    private static double real(int op, double a, double b) {
        return new double[] {a + b, a * b, Math.max(a, b), Math.min(a, b)}[op];
    }
}
