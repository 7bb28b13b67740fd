package io.verbena.system.data;

import static io.verbena.system.data.World.assertFails;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import mpi.DataRepresentation;
import mpi.Datatype;
import mpi.File;
import mpi.Info;
import mpi.MPI;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Views, and the merging of their pieces. */
interface FileViewChecks {
    @Test
    default void randomViewsWriteAndReadAsTheModelSaysAndKeepTheirGaps(@TempDir Path folder) throws Exception {
        Path path = World.shared(folder, "model");
        try (File careful = World.create(path);
                File rewriting = World.createRewritingGaps(path)) {
            for (int seed = 0; seed < 40; seed++) {
                File file = seed / 4 % 2 == 0 ? careful : rewriting;
                Random random = new Random(seed);
                RandomType tile = RandomType.of(random, true);
                RandomType memory = RandomType.of(random, false);
                // The ranks' tiles take turns. Each writes other amounts, and some nothing.
                int period = World.SIZE * tile.extent();
                RandomType view = new RandomType(
                        World.committed(Datatype.createResized(tile.type(), 0, period * Integer.BYTES)),
                        tile.indices(),
                        period);
                int[] counts = random.ints(World.SIZE, 0, 1 + 600 / memory.indices().length)
                        .toArray();
                int skipped = random.nextInt(5);
                int[] places = view.indices(1 + 610 / tile.indices().length);
                int[] expected = World.ints(places[places.length - 1] + period + 1, seed);
                file.setView(0, MPI.INT, MPI.INT, "native");
                file.setSize(0);
                file.writeAtAll(0, expected, World.rank() == 0 ? expected.length : 0, MPI.INT);
                for (int rank = 0; rank < World.SIZE; rank++) {
                    int[] packed = memory.packed(World.ints(counts[rank] * memory.extent(), rank), counts[rank]);
                    for (int i = 0; i < packed.length; i++) {
                        expected[1 + rank * tile.extent() + places[skipped + i]] = packed[i];
                    }
                }

                Info hints = new Info();
                hints.set("cb_buffer_size", Integer.toString(seed % 5 == 0 ? 1 << 20 : 1001 + random.nextInt(4000)));
                hints.set("cb_nodes", Integer.toString(1 + random.nextInt(5)));
                file.setView(
                        (1 + (long) World.rank() * tile.extent()) * Integer.BYTES,
                        MPI.INT,
                        view.type(),
                        "native",
                        hints);
                int count = counts[World.rank()];
                int[] data = World.ints(count * memory.extent(), World.rank());
                int[] packed = memory.packed(data, count);
                switch (seed % 4) {
                    case 0 -> file.writeAt(skipped, data, count, memory.type());
                    case 1 ->
                        file.iWriteAt(skipped, World.direct(packed), packed.length, MPI.INT)
                                .waitFor();
                    case 2 -> file.writeAtAll(skipped, data, count, memory.type());
                    default -> file.writeAtAll(skipped, World.direct(packed), packed.length, MPI.INT);
                }
                assertArrayEquals(expected, World.stored(path), "seed " + seed);

                int[] alone = new int[data.length];
                int[] together = new int[data.length];
                file.readAt(skipped, alone, count, memory.type());
                file.readAtAll(skipped, together, count, memory.type());
                assertArrayEquals(memory.unpacked(packed, new int[data.length], 0), alone, "seed " + seed);
                assertArrayEquals(alone, together, "seed " + seed);
                assertThat(file.getByteOffset(skipped))
                        .isEqualTo((1 + (long) World.rank() * tile.extent() + places[skipped]) * Integer.BYTES);
            }
        }
    }

    @Test
    default void smallStridedPiecesBecomeAFewLargeCalls(@TempDir Path folder) throws Exception {
        Path path = World.shared(folder, "dealt");
        int n = 50_000;
        int rank = World.rank();
        int[] mine = IntStream.range(0, n).map(i -> i * World.SIZE + rank).toArray();
        Datatype dealt = World.committed(Datatype.createDarray(
                World.SIZE,
                rank,
                new int[] {World.SIZE * n},
                new int[] {MPI.DISTRIBUTE_CYCLIC},
                new int[] {1},
                new int[] {World.SIZE},
                MPI.ORDER_C,
                MPI.INT));
        try (File file = World.createRewritingGaps(path)) {
            file.setView(0, MPI.INT, dealt, "native");
            long reads = World.counter("io_read_calls");
            long writes = World.counter("io_write_calls");
            file.writeAll(mine, n, MPI.INT);
            assertThat(World.counter("io_read_calls")).isEqualTo(reads);
            assertThat(World.counter("io_write_calls")).isEqualTo(writes + 1);
            assertArrayEquals(IntStream.range(0, World.SIZE * n).toArray(), World.stored(path));

            file.setSize(0);
            file.writeAt(0, mine, n, MPI.INT);
            assertThat(World.counter("io_write_calls")).isEqualTo(writes + 2);
            assertArrayEquals(IntStream.range(0, World.SIZE * n).toArray(), World.stored(path));

            file.setSize((World.SIZE * 1000 + 2) * Integer.BYTES);
            int[] back = new int[n];
            int there = rank < 2 ? 1001 : 1000;
            assertThat(file.readAtAll(0, back, n, MPI.INT).getCount(MPI.INT)).isEqualTo(there);
            assertArrayEquals(Arrays.copyOf(Arrays.copyOf(mine, there), n), back);
            file.seek(0, MPI.SEEK_END);
            assertThat(file.getPosition()).isEqualTo(there);
        }
    }

    @Test
    default void ranksThatWriteTheSamePiecesLeaveTheGapsAlone(@TempDir Path folder) throws Exception {
        Path path = World.shared(folder, "overlapping");
        try (File file = World.create(path)) {
            int[] expected = World.ints(3000, 1);
            file.writeAtAll(0, expected, expected.length, MPI.INT);
            file.setView(0, MPI.INT, World.committed(Datatype.createVector(1000, 2, 3, MPI.INT)), "native");
            file.writeAll(new int[2000], World.rank() < 2 ? 2000 : 0, MPI.INT);
            Arrays.setAll(expected, i -> i % 3 == 2 ? expected[i] : 0);
            assertArrayEquals(expected, World.stored(path));
        }
    }

    @Test
    default void inAtomicModeAReadSeesOneWholeWrite(@TempDir Path folder) throws Exception {
        try (File file = World.create(World.shared(folder, "atomic"))) {
            Info hints = new Info();
            hints.set("cb_buffer_size", "256");
            file.setView(0, MPI.INT, World.committed(Datatype.createResized(MPI.INT, 0, 8)), "native", hints);
            file.setAtomicity(true);
            int[] data = new int[1000];
            for (int round = 0; round < 10; round++) {
                Arrays.fill(data, 10 * round + World.rank());
                file.writeAt(0, data, data.length, MPI.INT);
                file.readAt(0, data, data.length, MPI.INT);
                assertThat(Arrays.stream(data).distinct().count()).isOne();
            }
        }
    }

    @Test
    default void aViewThatIsOnlyReadMayOverlapAndGoBackwards(@TempDir Path folder) throws Exception {
        Path path = World.shared(folder, "table");
        try (File file = World.create(path)) {
            file.writeAll(new int[] {0, 1, 2, 3, 4}, 5, MPI.INT);
        }
        try (File file = new File(MPI.COMM_WORLD, path.toString(), MPI.MODE_RDONLY)) {
            file.setView(
                    0, MPI.INT, World.committed(Datatype.createIndexedBlock(2, new int[] {1, 0}, MPI.INT)), "native");
            int[] back = new int[8];
            assertThat(file.readAll(back, 8, MPI.INT).getCount(MPI.INT)).isEqualTo(5);
            assertThat(back).containsExactly(1, 2, 0, 1, 4, 0, 0, 0);
        }
    }

    @Test
    default void representationsConvertTheFileAndNotTheBuffer(@TempDir Path folder) throws Exception {
        File.registerDataRep("plus-one", new DataRepresentation() {
            @Override
            public void toFile(MemorySegment packed, Datatype type, long count) {
                add(packed, count, 1);
            }

            @Override
            public void fromFile(MemorySegment packed, Datatype type, long count) {
                add(packed, count, -1);
            }
        });
        Path path = World.shared(folder, "portable");
        int rank = World.rank();
        try (File file = World.create(path)) {
            for (String name : List.of("external32", "plus-one")) {
                int[] data = {rank};
                int[] back = new int[1];
                file.setView(0, MPI.INT, MPI.INT, name);
                file.writeOrdered(data, 1, MPI.INT);
                file.iReadAt(rank, back, 1, MPI.INT).waitFor();
                assertThat(List.of(data[0], back[0])).containsOnly(rank);
                if (name.equals("external32")) {
                    assertThat(World.stored(path, ByteOrder.BIG_ENDIAN)).containsExactly(0, 1, 2, 3);
                } else {
                    assertThat(World.stored(path)).containsExactly(1, 2, 3, 4);
                    assertFails(MPI.ERR_CONVERSION, () -> file.write(new byte[1], 1, MPI.BYTE));
                    Datatype tooShortOnOneRank = rank == 1 ? MPI.BYTE : MPI.INT;
                    assertFails(MPI.ERR_CONVERSION, () -> file.readAtAll(0, back, 1, tooShortOnOneRank));
                }
            }
        }
    }

    private static void add(MemorySegment ints, long count, int amount) {
        for (long i = 0; i < count; i++) {
            ints.setAtIndex(JAVA_INT, i, ints.getAtIndex(JAVA_INT, i) + amount);
        }
    }
}
