package io.verbena.runtime.op;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.verbena.platform.memory.Memory;
import io.verbena.platform.memory.RawMemory;
import io.verbena.runtime.datatype.Predefined;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.datatype.TypeMaps;
import io.verbena.runtime.error.MpiError;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ReductionTest {
    private static final int[] COUNTS = {1, 16, 17, 35, 1024, 2051, 8195};

    private final Random random = new Random(11);

    @Test
    void everyOperationOnEveryTypeMatchesPlainArithmetic() {
        int combinations = 0;
        for (PredefinedOp op : PredefinedOp.values()) {
            for (Predefined type : Predefined.values()) {
                if (catchThrowable(() -> op.check(TypeMap.of(type))) == null) {
                    combinations++;
                    for (int count : COUNTS) {
                        for (int placing = 0; placing < (count < 100 ? 200 : 6); placing++) {
                            compare(op, type, count);
                        }
                    }
                }
            }
        }
        int integers = 5 * 10;
        int booleans = 8;
        int reals = 2 * 4;
        int pairsAndComplex = 7 * 2;
        assertThat(combinations).isEqualTo(integers + booleans + reals + pairsAndComplex);
    }

    private void compare(PredefinedOp op, Predefined type, int count) {
        ByteBuffer x = values(type, count);
        ByteBuffer y = values(type, count);
        MemorySegment left = placed(x, type);
        MemorySegment right = placed(y, type);
        MemorySegment out = List.of(left, right, placed(x, type)).get(random.nextInt(3));
        int bytes = x.capacity();
        ByteBuffer expected = ByteBuffer.allocate(bytes).order(ByteOrder.nativeOrder());
        for (int i = 0; i < count; i++) {
            combine(op, type, x, y, expected);
        }
        op.reduce(
                Memory.of(left),
                left.byteSize() - bytes,
                Memory.of(right),
                right.byteSize() - bytes,
                Memory.of(out),
                out.byteSize() - bytes,
                count,
                TypeMap.of(type));
        assertThat(out.asSlice(out.byteSize() - bytes).toArray(JAVA_BYTE))
                .as("%s %s %d", op, type, count)
                .isEqualTo(expected.array());
    }

    private static void combine(PredefinedOp op, Predefined type, ByteBuffer x, ByteBuffer y, ByteBuffer out) {
        Predefined value = type.pairValue();
        Predefined part = value == null ? type.base() : value;
        long a = get(part, x);
        long b = get(part, y);
        if (value != null) {
            int i = x.getInt();
            int j = y.getInt();
            long best = op == PredefinedOp.MAXLOC ? Math.max(a, b) : Math.min(a, b);
            put(part, out, best).putInt(a == b ? Math.min(i, j) : a == best ? i : j);
        } else if (part != type) {
            long i = get(part, x);
            long j = get(part, y);
            if (op == PredefinedOp.SUM) {
                put(part, put(part, out, a + b), i + j);
            } else {
                put(part, put(part, out, a * b - i * j), a * j + i * b);
            }
        } else {
            put(
                    part,
                    out,
                    switch (op) {
                        case MAX -> a > b ? a : b;
                        case MIN -> a < b ? a : b;
                        case SUM -> a + b;
                        case PROD -> a * b;
                        case BAND -> a & b;
                        case BOR -> a | b;
                        case BXOR -> a ^ b;
                        case LAND -> Math.abs(Long.signum(a)) & Math.abs(Long.signum(b));
                        case LOR -> Math.abs(Long.signum(a)) | Math.abs(Long.signum(b));
                        default -> Math.abs(Long.signum(a)) ^ Math.abs(Long.signum(b));
                    });
        }
    }

    /** Reals are small odd whole numbers, so that long arithmetic gives their exact results. */
    private ByteBuffer values(Predefined type, int count) {
        ByteBuffer values = ByteBuffer.allocate(count * type.size()).order(ByteOrder.nativeOrder());
        Predefined value = type.pairValue();
        Predefined part = value == null ? type.base() : value;
        boolean small = value != null || part == Predefined.FLOAT || part == Predefined.DOUBLE;
        while (values.hasRemaining()) {
            long any = random.nextInt(4) == 0 ? 0 : random.nextLong() << random.nextInt(8 * part.size());
            put(part, values, small ? random.nextInt(-9, 9) | 1 : type == Predefined.BOOLEAN ? random.nextInt(2) : any);
            if (value != null) {
                values.putInt(random.nextInt());
            }
        }
        return values.flip();
    }

    private static long get(Predefined type, ByteBuffer from) {
        return switch (type) {
            case CHAR -> from.getChar();
            case SHORT -> from.getShort();
            case INT -> from.getInt();
            case LONG -> from.getLong();
            case FLOAT -> (long) from.getFloat();
            case DOUBLE -> (long) from.getDouble();
            default -> from.get();
        };
    }

    private static ByteBuffer put(Predefined type, ByteBuffer to, long value) {
        return switch (type) {
            case CHAR, SHORT -> to.putShort((short) value);
            case INT -> to.putInt((int) value);
            case LONG -> to.putLong(value);
            case FLOAT -> to.putFloat((float) value);
            case DOUBLE -> to.putDouble((double) value);
            default -> to.put((byte) value);
        };
    }

    /** A segment of some kind that ends with the values, at some alignment. */
    private MemorySegment placed(ByteBuffer values, Predefined type) {
        int start = random.nextInt(3) == 0 ? random.nextInt(8) : 8 * random.nextInt(3);
        int skip = random.nextInt(3) == 0 ? random.nextInt(8) : 8 * random.nextInt(3);
        int size = start + skip + values.capacity();
        MemorySegment whole = switch (random.nextInt(3)) {
            case 0 -> Arena.ofAuto().allocate(size, 8);
            case 1 -> MemorySegment.ofArray(new byte[size]);
            default ->
                switch (type.base()) {
                    case DOUBLE -> MemorySegment.ofArray(new double[size]);
                    case FLOAT -> MemorySegment.ofArray(new float[size]);
                    case LONG -> MemorySegment.ofArray(new long[size]);
                    case SHORT -> MemorySegment.ofArray(new short[size]);
                    case CHAR -> MemorySegment.ofArray(new char[size]);
                    default -> MemorySegment.ofArray(new int[size]);
                };
        };
        MemorySegment.copy(MemorySegment.ofBuffer(values), 0, whole, (long) start + skip, values.capacity());
        return whole.asSlice(start, size - start);
    }

    @Test
    void operandsMayLieAcrossTheWindowsOfAHugeSegment() {
        MemorySegment real =
                Arena.ofAuto().allocateFrom(JAVA_LONG, LongStream.range(0, 3000).toArray());
        long offset = (3L << 30) - 64;
        MemorySegment huge = RawMemory.ALL.asSlice(real.address() - offset, offset + real.byteSize());
        PredefinedOp.SUM.reduce(
                Memory.of(huge), offset, Memory.of(real), 0, Memory.of(huge), offset, 3000, TypeMap.LONG);
        assertThat(real.toArray(JAVA_LONG))
                .isEqualTo(LongStream.range(0, 3000).map(i -> 2 * i).toArray());
    }

    @Test
    void aUserFunctionSeesTheLayoutAndTheOrderOfItsOperands() {
        TypeMap spaced = TypeMaps.resized(TypeMap.INT, 0, 12);
        int[] left = IntStream.range(0, 200_000).toArray();
        int[] right = IntStream.range(0, 200_000).map(i -> 3 * i).toArray();
        ReduceOp minus = new BufferReduction(
                (in, inOut, count) -> {
                    for (int at = 0; at < 12 * count; at += 12) {
                        inOut.putInt(at, in.getInt(at) - inOut.getInt(at));
                    }
                },
                false);
        Memory out = Memory.ofArray(left);
        minus.reduce(out, 0, Memory.ofArray(right), 0, out, 0, left.length, spaced);
        assertThat(left).isEqualTo(IntStream.range(0, 200_000).map(i -> -2 * i).toArray());
    }

    @Test
    void aLambdaTakesOnlyItsOwnTypes() {
        ReduceOp hypot = ScalarReduction.ofDoubles(Math::hypot, true);
        float[] sides = {3, 4};
        Memory segment = Memory.ofArray(sides);
        hypot.reduce(segment, 0, segment, 4, segment, 0, 1, TypeMap.of(Predefined.FLOAT));
        assertThat(sides).containsExactly(5, 4);
        assertThatThrownBy(() -> hypot.check(TypeMap.INT)).isInstanceOf(MpiError.class);
    }
}
