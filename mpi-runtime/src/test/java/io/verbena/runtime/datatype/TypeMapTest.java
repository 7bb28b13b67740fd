package io.verbena.runtime.datatype;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.platform.memory.Memory;
import io.verbena.runtime.error.MpiError;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class TypeMapTest {
    private static final int TYPES = 2500;

    private static void forEachType(BiConsumer<ModelType, Random> check) {
        for (int seed = 0; seed < TYPES; seed++) {
            Random random = new Random(seed * 7919L);
            try {
                check.accept(ModelType.random(random, 1 + seed % 4), random);
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError("seed " + seed, e);
            }
        }
    }

    @Test
    void measuresMatchTheModel() {
        forEachType((model, random) -> {
            TypeMap map = model.map();
            long[] offsets = model.offsets(1);
            long low = Arrays.stream(offsets).min().orElse(0);
            long high = Arrays.stream(offsets).max().orElse(-1) + 1;
            assertThat(new long[] {map.size(), map.lowerBound(), map.extent(), map.trueLowerBound(), map.trueExtent()})
                    .containsExactly(offsets.length, model.lower(), model.extent(), low, high - low);
            assertThat(map.ascends())
                    .isEqualTo(IntStream.range(1, offsets.length).allMatch(i -> offsets[i] > offsets[i - 1]));
            for (int count = 0; count < 3; count++) {
                long[] all = model.offsets(count);
                assertThat(map.isContiguous(count))
                        .isEqualTo(IntStream.range(0, all.length).allMatch(i -> all[i] == low + i));
            }
        });
    }

    @Test
    void anyPieceOfTheStreamPacksUnpacksAndIsVisited() {
        forEachType((model, random) -> {
            long[] offsets = model.offsets(1 + random.nextInt(3));
            long origin = -Math.min(0, Arrays.stream(offsets).min().orElse(0));
            MemorySegment buffer = filled(origin + Arrays.stream(offsets).max().orElse(0) + 1, random);
            int from = random.nextInt(offsets.length + 1);
            long[] piece = Arrays.copyOfRange(offsets, from, random.nextInt(from, offsets.length + 1));
            byte[] image = buffer.toArray(JAVA_BYTE);

            MemorySegment stream = filled(piece.length + 2L, random);
            byte[] expected = stream.toArray(JAVA_BYTE);
            for (int i = 0; i < piece.length; i++) {
                expected[1 + i] = image[(int) (origin + piece[i])];
            }
            model.map().pack(Memory.of(buffer), origin, from, Memory.of(stream), 1, piece.length);
            assertThat(stream.toArray(JAVA_BYTE)).isEqualTo(expected);

            stream = filled(piece.length + 1L, random);
            for (int i = 0; i < piece.length; i++) {
                image[(int) (origin + piece[i])] = stream.get(JAVA_BYTE, 1L + i);
            }
            model.map().unpack(Memory.of(buffer), origin, from, Memory.of(stream), 1, piece.length);
            assertThat(buffer.toArray(JAVA_BYTE)).isEqualTo(image);

            assertThat(visited(model.map(), from, piece.length)).isEqualTo(piece);
            if (piece.length > 0) {
                assertThat(model.map().offsetOf(from)).isEqualTo(piece[0]);
            }
        });
    }

    @Test
    void aLongArrayOfRecordsPacksAndUnpacksFromAnyByte() {
        TypeMap pair = TypeMap.of(Predefined.SHORT_INT);
        int pairs = 2500;
        int skipped = 5;
        int length = 6 * pairs - skipped - 3;
        MemorySegment buffer = filled(8L * pairs, new Random(1));
        MemorySegment stream = MemorySegment.ofArray(new byte[length]);
        byte[] back = new byte[8 * pairs];
        pair.pack(Memory.of(buffer), 0, skipped, Memory.of(stream), 0, length);
        pair.unpack(Memory.of(MemorySegment.ofArray(back)), 0, skipped, Memory.of(stream), 0, length);
        byte[] source = buffer.toArray(JAVA_BYTE);
        byte[] packed = new byte[length];
        byte[] unpacked = new byte[back.length];
        for (int at = skipped; at < skipped + length; at++) {
            int place = at / 6 * 8 + at % 6 + (at % 6 < 2 ? 0 : 2);
            packed[at - skipped] = source[place];
            unpacked[place] = source[place];
        }
        assertThat(stream.toArray(JAVA_BYTE)).isEqualTo(packed);
        assertThat(back).isEqualTo(unpacked);
    }

    @Test
    void elementsAreCountedAndSwappedByTheirSignature() {
        forEachType((model, random) -> {
            TypeMap map = model.map();
            MemorySegment stream = filled(2 * map.size(), random);
            byte[] before = stream.toArray(JAVA_BYTE);
            byte[] swapped = new byte[before.length];
            int at = 0;
            for (int i = 0; i < 2 * model.entries().size(); i++) {
                ModelType.Entry entry = model.entries().get(i % model.entries().size());
                assertThat(new long[] {map.elementsIn(at), map.bytesIn(i), map.elementsIn(at + 1L)})
                        .isEqualTo(new long[] {i, at, entry.size() == 1 ? i + 1 : -1});
                for (int b = 0; b < entry.size(); b++) {
                    swapped[at + b] = before[at + (b ^ (entry.swapWidth() - 1))];
                }
                at += entry.size();
            }
            map.convertExternal32(stream, 0, 2);
            assertThat(stream.toArray(JAVA_BYTE)).isEqualTo(swapped);
        });
    }

    private static long[] wide(int[] values) {
        return Arrays.stream(values).asLongStream().toArray();
    }

    @Test
    void arrayTypesSelectWhatIndexArithmeticSelects() {
        Random random = new Random(5);
        for (int round = 0; round < 500; round++) {
            int n = 1 + random.nextInt(3);
            int order = random.nextInt(2);
            int[] sizes = random.ints(n, 1, 9).toArray();
            int[] starts = Arrays.stream(sizes).map(random::nextInt).toArray();
            int[] subsizes = IntStream.range(0, n)
                    .map(d -> random.nextInt(sizes[d] - starts[d] + 1))
                    .toArray();
            assertSelects(
                    ArrayTypes.subarray(wide(sizes), wide(subsizes), wide(starts), order, TypeMap.INT),
                    sizes,
                    order,
                    (d, i) -> i >= starts[d] && i < starts[d] + subsizes[d]);

            int[] kinds = random.ints(n, 0, 3).toArray();
            int[] grid = Arrays.stream(kinds)
                    .map(kind -> kind == 2 ? 1 : 1 + random.nextInt(3))
                    .toArray();
            int[] least = IntStream.range(0, n)
                    .map(d -> kinds[d] == 0 ? Math.ceilDiv(sizes[d], grid[d]) : 1)
                    .toArray();
            int[] blocks = Arrays.stream(least)
                    .map(b -> random.nextBoolean() ? -1 : b + random.nextInt(3))
                    .toArray();
            int[] mine = Arrays.stream(grid).map(random::nextInt).toArray();
            int rank = IntStream.range(0, n).reduce(0, (r, d) -> r * grid[d] + mine[d]);
            int processes = Arrays.stream(grid).reduce(1, (a, b) -> a * b);
            assertSelects(
                    ArrayTypes.darray(processes, rank, wide(sizes), kinds, blocks, grid, order, TypeMap.INT),
                    sizes,
                    order,
                    (d, i) -> i / Math.max(blocks[d], least[d]) % grid[d] == mine[d]);
        }
    }

    private static void assertSelects(TypeMap type, int[] sizes, int order, BiPredicate<Integer, Integer> selects) {
        int total = Arrays.stream(sizes).reduce(1, (a, b) -> a * b);
        long[] expected = LongStream.range(0, 4L * total)
                .filter(offset -> {
                    int rest = (int) offset / 4;
                    boolean selected = true;
                    for (int i = 0; i < sizes.length; i++) {
                        int d = order == 0 ? sizes.length - 1 - i : i;
                        selected &= selects.test(d, rest % sizes[d]);
                        rest /= sizes[d];
                    }
                    return selected;
                })
                .toArray();
        assertThat(visited(type, 0, type.size())).isEqualTo(expected);
        assertThat(new long[] {type.lowerBound(), type.extent()}).containsExactly(0, 4L * total);
    }

    @Test
    void aHugeTypeCostsOnlyItsDescription() {
        TypeMap row = TypeMaps.vector(1 << 30, 1, 8, TypeMap.INT);
        TypeMap plane = TypeMaps.vector(1 << 20, 1, 1L << 34, row);
        assertThat(plane.size()).isEqualTo(1L << 52);
        assertThat(plane.offsetOf(plane.size() - 1)).isEqualTo(plane.trueExtent() - 1);
        assertThatThrownBy(() -> TypeMaps.contiguous(1 << 20, plane)).isInstanceOf(ArithmeticException.class);
    }

    @Test
    void aTypeTooDeepToCopyIsRefused() {
        assertThatThrownBy(() -> {
                    TypeMap type = TypeMap.INT;
                    for (int i = 0; i < 2000; i++) {
                        type = TypeMaps.struct(
                                new long[] {1, 1}, new long[] {16, 0}, new TypeMap[] {type, TypeMap.BYTE});
                    }
                })
                .isInstanceOf(MpiError.class)
                .hasMessageContaining("levels deep");
    }

    @Test
    void packingAllocatesNothing() {
        TypeMap pair = TypeMap.of(Predefined.SHORT_INT);
        TypeMap type = TypeMaps.struct(
                new long[] {3, 1}, new long[] {0, 64}, new TypeMap[] {pair, TypeMaps.vector(9, 1, 16, TypeMap.LONG)});
        Memory buffer = Memory.ofArray(new long[100]);
        Memory stream = Memory.of(Arena.ofAuto().allocate(200));
        var threads = (com.sun.management.ThreadMXBean) java.lang.management.ManagementFactory.getThreadMXBean();
        long allocated = 0;
        for (int round = 0; round < 3; round++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < 10_000; i++) {
                type.pack(buffer, 0, i % 50, stream, 0, 150);
                type.unpack(buffer, 0, i % 50, stream, 0, 150);
            }
            allocated = threads.getCurrentThreadAllocatedBytes() - before;
        }
        assertThat(allocated).isLessThan(10_000);
    }

    private static long[] visited(TypeMap type, long position, long length) {
        LongStream.Builder offsets = LongStream.builder();
        type.forEachRun(
                0,
                position,
                length,
                (offset, run) -> LongStream.range(offset, offset + run).forEach(offsets));
        return offsets.build().toArray();
    }

    private static MemorySegment filled(long size, Random random) {
        byte[] bytes = new byte[(int) size];
        random.nextBytes(bytes);
        MemorySegment segment = switch (random.nextInt(3)) {
            case 0 -> Arena.ofAuto().allocate(size);
            case 1 -> MemorySegment.ofArray(new double[(int) size / 8 + 1]).asSlice(0, size);
            default -> MemorySegment.ofArray(new byte[(int) size]);
        };
        return segment.copyFrom(MemorySegment.ofArray(bytes));
    }
}
