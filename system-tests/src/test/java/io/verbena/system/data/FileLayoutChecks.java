package io.verbena.system.data;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import mpi.Datatype;
import mpi.File;
import mpi.MPI;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which bytes of a file a write touches. */
interface FileLayoutChecks {
    @Test
    default void whatAnotherProgramWritesIntoTheGapsStays(@TempDir Path folder) throws Exception {
        Path path = World.shared(folder, "gaps");
        int rows = 300;
        int row = World.SIZE + 1;
        try (File file = World.create(path);
                RandomAccessFile other = new RandomAccessFile(path.toFile(), "rw")) {
            file.setView(
                    4L * World.rank(), MPI.INT, World.committed(Datatype.createResized(MPI.INT, 0, 4 * row)), "native");
            long reads = World.counter("io_read_calls");
            for (int round = 1; round <= 6; round++) {
                int[] mine = new int[rows];
                switch (round % 3) {
                    case 0 -> file.writeAt(0, mine, rows, MPI.INT);
                    case 1 -> file.writeAtAll(0, mine, rows, MPI.INT);
                    default ->
                        file.iWriteAtAll(0, World.direct(mine), rows, MPI.INT).waitFor();
                }
                for (int i = World.rank(); i < rows; i += World.SIZE) {
                    other.seek(4L * (i * row + World.SIZE));
                    other.write(round);
                }
            }
            // The race is rarely lost in so few rounds, but a gap can be written back only if it has been read.
            assertThat(World.counter("io_read_calls")).isEqualTo(reads);
            MPI.COMM_WORLD.barrier();
            byte[] stored = Files.readAllBytes(path);
            for (int i = 0; i < rows; i++) {
                assertThat(stored[4 * (i * row + World.SIZE)]).isEqualTo((byte) 6);
            }
        }
    }

    @Test
    default void external32HasNoPadding(@TempDir Path folder) throws Exception {
        String both = "3ff800000000000000000007400400000000000000000008";
        Datatype struct = World.committed(
                Datatype.createStruct(new int[] {1, 1}, new int[] {0, 8}, new Datatype[] {MPI.DOUBLE, MPI.INT}));
        Datatype two = World.committed(Datatype.createContiguous(2, struct));
        Datatype everyOther = World.committed(Datatype.createVector(2, 1, 2, MPI.DOUBLE_INT));
        Datatype byBytes = World.committed(Datatype.createHVector(2, 1, 13, MPI.DOUBLE_INT));
        assertThat(written(folder, MPI.DOUBLE_INT, 12)).isEqualTo(both);
        assertThat(written(folder, struct, 12)).isEqualTo(both);
        assertThat(written(folder, two, 24)).isEqualTo(both);
        assertThat(written(folder, everyOther, 36))
                .isEqualTo(both.substring(0, 24) + "00".repeat(12) + both.substring(24));
        assertThat(written(folder, byBytes, 25)).isEqualTo(both.substring(0, 24) + "00" + both.substring(24));

        byte[] packed = new byte[24];
        assertThat(Datatype.packExternal("external32", pairs(), 2, MPI.DOUBLE_INT, packed, 0))
                .isEqualTo(24);
        assertThat(HexFormat.of().formatHex(packed)).isEqualTo(both);
    }

    /** The bytes are those that release c3511b2 wrote for two elements in external32. */
    @Test
    default void aPaddedFileIsReadWholeByItsOwnName(@TempDir Path folder) throws Exception {
        Path doubles = Files.write(
                folder.resolve("doubles"),
                HexFormat.of().parseHex("3ff80000000000000000000700000000400400000000000000000008"));
        try (File file = new File(MPI.COMM_SELF, doubles.toString(), MPI.MODE_RDONLY)) {
            file.setView(0, MPI.DOUBLE_INT, MPI.DOUBLE_INT, "external32-padded");
            ByteBuffer back = MPI.newByteBuffer(32);
            assertThat(file.read(back, 2, MPI.DOUBLE_INT).getCount(MPI.DOUBLE_INT))
                    .isEqualTo(2);
            assertThat(back).isEqualTo(pairs());
            assertThat(file.getTypeExtent(MPI.DOUBLE_INT)).isEqualTo(16);
            assertThat(file.getTypeExtentInBytes(MPI.DOUBLE)).isEqualTo(8);
        }
        Path shorts =
                Files.write(folder.resolve("shorts"), HexFormat.of().parseHex("00010000000000070002000000000008"));
        try (File file = new File(MPI.COMM_SELF, shorts.toString(), MPI.MODE_RDWR)) {
            file.setView(0, MPI.SHORT_INT, MPI.SHORT_INT, "external32-padded");
            ByteBuffer back = MPI.newByteBuffer(16);
            file.read(back, 2, MPI.SHORT_INT);
            file.setSize(0);
            file.setView(0, MPI.SHORT_INT, MPI.SHORT_INT, "external32");
            file.write(back, 2, MPI.SHORT_INT);
        }
        assertThat(HexFormat.of().formatHex(Files.readAllBytes(shorts))).isEqualTo("000100000007000200000008");
    }

    private static String written(Path folder, Datatype fileType, int extent) throws Exception {
        Path path = Files.createTempFile(folder, "pairs", "");
        try (File file = new File(MPI.COMM_SELF, path.toString(), MPI.MODE_RDWR)) {
            file.setView(0, MPI.DOUBLE_INT, fileType, "external32");
            assertThat(file.getTypeExtent(fileType)).isEqualTo(extent);
            file.write(pairs(), 2, MPI.DOUBLE_INT);
            ByteBuffer back = MPI.newByteBuffer(32);
            file.readAt(0, back, 2, MPI.DOUBLE_INT);
            assertThat(back).isEqualTo(pairs());
        }
        return HexFormat.of().formatHex(Files.readAllBytes(path));
    }

    private static ByteBuffer pairs() {
        return MPI.newByteBuffer(32)
                .putDouble(0, 1.5)
                .putInt(8, 7)
                .putDouble(16, 2.5)
                .putInt(24, 8);
    }
}
