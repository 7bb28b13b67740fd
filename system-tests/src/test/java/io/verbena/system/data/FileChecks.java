package io.verbena.system.data;

import static io.verbena.system.data.World.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import mpi.Comm;
import mpi.Datatype;
import mpi.Errhandler;
import mpi.File;
import mpi.Info;
import mpi.MPI;
import mpi.Request;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Opening files, their pointers, and their errors. */
interface FileChecks {
    @Test
    default void aPrefixNamesTheFileSystemAndStripingHintsShapeTheMerging(@TempDir Path folder) throws Exception {
        for (String prefix : List.of("ufs:", "NFS:", "lustre:")) {
            Path path = World.shared(folder, "prefixed");
            try (Info hints = new Info()) {
                hints.set("striping_unit", "100000");
                hints.set("striping_factor", "1");
                try (File file = new File(
                        MPI.COMM_WORLD,
                        prefix + path,
                        MPI.MODE_CREATE | MPI.MODE_RDWR | MPI.MODE_DELETE_ON_CLOSE,
                        hints)) {
                    file.writeAtAll(4L * World.rank(), new int[] {World.rank() + 1}, 1, MPI.INT);
                    file.sync();
                    assertThat(World.stored(path)[World.rank()]).isEqualTo(World.rank() + 1);
                    assertThat(List.of(
                                    file.getInfo().get("cb_buffer_size"),
                                    file.getInfo().get("cb_nodes")))
                            .containsExactly("131072", "1");
                }
            }
            assertThat(path).doesNotExist();
            MPI.COMM_WORLD.barrier();
        }
    }

    @Test
    default void everyFormOfAccessLandsWhereItsPointerSays(@TempDir Path folder) throws Exception {
        Path path = World.shared(folder, "a file.dat");
        int[] mine = World.ints(10, World.rank());
        long start = 10L * World.rank();
        try (File file = World.create(path)) {
            file.setView(0, MPI.INT, MPI.INT, "native");
            file.seek(start, MPI.SEEK_SET);
            file.write(MPI.slice(mine, 0), 1, MPI.INT);
            file.writeAll(MPI.slice(mine, 1), 1, MPI.INT);
            file.writeAllBegin(MPI.slice(mine, 2), 1, MPI.INT);
            assertThat(file.writeAllEnd(mine).getCount(MPI.INT)).isOne();
            Request[] requests = {
                file.iWrite(MPI.slice(mine, 3), 1, MPI.INT),
                file.iWriteAll(MPI.slice(mine, 4), 1, MPI.INT),
                file.iWriteAt(start + 5, World.direct(mine[5]), 1, MPI.INT),
                file.iWriteAtAll(start + 6, MPI.slice(mine, 6), 1, MPI.INT)
            };
            assertThat(file.getPosition()).isEqualTo(start + 5);
            Request.waitAll(requests);
            file.writeAt(start + 7, MPI.slice(mine, 7), 1, MPI.INT);
            file.writeAtAll(start + 8, MPI.slice(mine, 8), 1, MPI.INT);
            file.writeAtAllBegin(start + 9, MPI.slice(mine, 9), 1, MPI.INT);
            file.writeAtAllEnd(mine);
            file.sync();
            assertArrayEquals(mine, Arrays.copyOfRange(World.stored(path), (int) start, (int) start + 10));

            int[] back = new int[10];
            file.seek(-5, MPI.SEEK_CUR);
            file.read(MPI.slice(back, 0), 1, MPI.INT);
            file.readAll(MPI.slice(back, 1), 1, MPI.INT);
            file.readAllBegin(MPI.slice(back, 2), 1, MPI.INT);
            file.readAllEnd(back);
            file.iRead(MPI.slice(back, 3), 1, MPI.INT).waitFor();
            file.iReadAll(MPI.slice(back, 4), 1, MPI.INT).waitFor();
            file.iReadAt(start + 5, MPI.slice(back, 5), 1, MPI.INT).toFuture().get();
            file.iReadAtAll(start + 6, MPI.slice(back, 6), 1, MPI.INT).waitFor();
            file.readAt(start + 7, MPI.slice(back, 7), 1, MPI.INT);
            file.readAtAll(start + 8, MPI.slice(back, 8), 1, MPI.INT);
            file.readAtAllBegin(start + 9, MPI.slice(back, 9), 1, MPI.INT);
            file.readAtAllEnd(back);
            assertArrayEquals(mine, back);
        }
    }

    @Test
    default void theSharedPointerGivesEachAccessAPlaceOfItsOwn(@TempDir Path folder) throws Exception {
        Path path = World.shared(folder, "log");
        int rank = World.rank();
        try (File file = World.create(path)) {
            file.setView(0, MPI.INT, MPI.INT, "native");
            for (int i = 0; i < 20; i += 2) {
                file.writeShared(new int[] {20 * rank + i}, 1, MPI.INT);
                file.iWriteShared(World.direct(20 * rank + i + 1), 1, MPI.INT).waitFor();
            }
            file.writeOrdered(new int[] {rank, rank, rank}, rank, MPI.INT);
            assertThat(file.getPositionShared()).isEqualTo(86);
            int[] stored = World.stored(path);
            assertThat(Arrays.copyOf(stored, 80))
                    .containsExactlyInAnyOrder(IntStream.range(0, 80).toArray());
            assertThat(Arrays.copyOfRange(stored, 80, stored.length)).containsExactly(1, 2, 2, 3, 3, 3);

            int[] back = new int[1];
            file.seekShared(-6, MPI.SEEK_END);
            file.readOrderedBegin(back, 1, MPI.INT);
            file.readOrderedEnd(back);
            assertThat(back).containsExactly(stored[80 + rank]);
            int[] got = {file.readShared(back, 1, MPI.INT).getCount(MPI.INT)};
            MPI.COMM_WORLD.allReduce(got, 1, MPI.INT, MPI.SUM);
            assertThat(got).containsExactly(2);
        }
        int mode = MPI.MODE_WRONLY | MPI.MODE_APPEND | MPI.MODE_SEQUENTIAL;
        try (File file = new File(MPI.COMM_WORLD, path.toString(), mode)) {
            file.setView(MPI.DISPLACEMENT_CURRENT, MPI.INT, MPI.INT, "native");
            assertThat(file.getView().getDisp()).isEqualTo(86 * Integer.BYTES);
            assertFails(MPI.ERR_UNSUPPORTED_OPERATION, () -> file.seek(0, MPI.SEEK_SET));
            file.writeOrdered(new int[] {-rank}, 1, MPI.INT);
        }
        assertThat(World.stored(path)).hasSize(90).endsWith(3, 0, -1, -2, -3);
    }

    @Test
    default void sizesChangeAndOffsetsPassFourGibibytes(@TempDir Path folder) throws Exception {
        Path path = World.shared(folder, "sparse");
        try (File file = new File(
                        MPI.COMM_WORLD, path.toString(), MPI.MODE_CREATE | MPI.MODE_RDWR | MPI.MODE_DELETE_ON_CLOSE);
                Arena arena = Arena.ofConfined()) {
            file.preallocate(100);
            file.preallocate(10);
            assertThat(file.getSize()).isEqualTo(100);
            MPI.COMM_WORLD.barrier();
            long far = 5L << 30;
            file.writeAtAll(far + 2L * World.rank(), new boolean[] {true, false}, 2, MPI.BOOLEAN);
            MemorySegment back = arena.allocate(10).fill((byte) 7);
            assertThat(file.iReadAt(far + 3, back, 10, MPI.BYTE).waitStatus().getCount(MPI.BYTE))
                    .isEqualTo(5);
            assertThat(back.toArray(ValueLayout.JAVA_BYTE)).containsExactly(0, 1, 0, 1, 0, 7, 7, 7, 7, 7);
            file.setSize(3);
            assertThat(Files.size(path)).isEqualTo(3);
        }
        assertThat(path).doesNotExist();
    }

    @Test
    default void anInterruptedThreadReadsAndWritesAllTheSame(@TempDir Path folder) throws Exception {
        try (File file = new File(MPI.COMM_SELF, folder.resolve("own").toString(), MPI.MODE_CREATE | MPI.MODE_RDWR)) {
            int[] back = new int[1];
            Thread.currentThread().interrupt();
            Request write = file.iWriteAt(0, new int[] {5}, 1, MPI.INT);
            // A wait would end for the interrupt.
            while (!write.test()) {
                Thread.onSpinWait();
            }
            file.readAt(0, back, 1, MPI.INT);
            assertThat(Thread.interrupted()).isTrue();
            assertThat(back).containsExactly(5);
        }
    }

    @Test
    default void openingFailsOnEveryRankWithTheCause(@TempDir Path folder) throws Exception {
        Path path = World.shared(folder, "missing");
        String name = path.toString();
        Comm world = MPI.COMM_WORLD;
        assertThat(assertFails(MPI.ERR_NO_SUCH_FILE, () -> new File(world, name, MPI.MODE_RDONLY)))
                .hasMessageContaining(name);
        assertFails(MPI.ERR_NO_SUCH_FILE, () -> File.delete(name));
        assertFails(MPI.ERR_BAD_FILE, () -> new File(world, folder.toString(), MPI.MODE_RDONLY));
        assertFails(MPI.ERR_BAD_FILE, () -> new File(world, name + "\0x", MPI.MODE_CREATE | MPI.MODE_RDWR));
        assertFails(MPI.ERR_AMODE, () -> new File(world, name, MPI.MODE_CREATE));
        assertFails(MPI.ERR_AMODE, () -> new File(world, name, MPI.MODE_CREATE | MPI.MODE_RDONLY));
        assertFails(MPI.ERR_NOT_SAME, () -> new File(world, name, World.rank() == 1 ? MPI.MODE_RDWR : MPI.MODE_RDONLY));
        int exclusive = MPI.MODE_CREATE | MPI.MODE_EXCL | MPI.MODE_WRONLY;
        new File(world, name, exclusive).close();
        assertFails(MPI.ERR_FILE_EXISTS, () -> new File(world, name, exclusive));
        assertThat(assertFails(
                        MPI.ERR_NO_SUCH_FILE,
                        () -> new File(world, World.rank() == 2 ? name + "2" : name, MPI.MODE_RDONLY)))
                .hasMessageContaining(name + "2");
    }

    @Test
    default void mistakesAreRefusedBeforeAnyByteMoves(@TempDir Path folder) throws Exception {
        Path path = World.shared(folder, "untouched");
        File file = World.create(path);
        int[] two = {1, 2};
        assertFails(MPI.ERR_BUFFER, () -> file.write(two, 3, MPI.INT));
        assertFails(MPI.ERR_BUFFER, () -> file.writeAll(two, World.rank() == 3 ? 3 : 2, MPI.INT));
        assertFails(MPI.ERR_COUNT, () -> file.iWrite(two, -1, MPI.INT));
        assertFails(MPI.ERR_ARG, () -> file.writeAt(-1, two, 1, MPI.INT));
        assertFails(MPI.ERR_ARG, () -> file.writeAt(Long.MAX_VALUE, two, 2, MPI.INT));
        assertFails(MPI.ERR_ARG, () -> file.seek(-1, MPI.SEEK_CUR));
        assertFails(MPI.ERR_OTHER, () -> file.readAllEnd(two));
        assertFails(MPI.ERR_UNSUPPORTED_DATAREP, () -> file.setView(0, MPI.INT, MPI.INT, "ebcdic"));
        assertFails(MPI.ERR_TYPE, () -> file.setView(0, MPI.DOUBLE, MPI.INT, "native"));
        Datatype backwards = World.committed(Datatype.createIndexedBlock(1, new int[] {1, 0}, MPI.INT));
        assertFails(MPI.ERR_TYPE, () -> file.setView(0, MPI.INT, backwards, "native"));
        assertThat(List.of(file.getPosition(), file.getSize())).containsOnly(0L);
        file.close();
        assertFails(MPI.ERR_FILE, file::getSize);
        try (File reading = new File(MPI.COMM_WORLD, path.toString(), MPI.MODE_RDONLY)) {
            List<Object> heard = new ArrayList<>();
            reading.setErrhandler(new Errhandler((handle, _) -> heard.add(handle)));
            assertFails(MPI.ERR_READ_ONLY, () -> reading.write(two, 1, MPI.INT));
            assertThat(heard).containsExactly(reading);
        }
    }
}
