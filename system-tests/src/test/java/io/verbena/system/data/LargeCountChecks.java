package io.verbena.system.data;

import static io.verbena.system.data.World.assertFails;
import static io.verbena.system.data.World.rank;
import static io.verbena.system.data.World.throwing;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static mpi.MPI.INT;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Counts and displacements that no {@code int} holds. {@code CollectivesTest} passes small ones as {@code long}s. */
interface LargeCountChecks {
    long FAR = 5L << 30;

    private static void assertMeasures(Datatype type, long size, long trueLb, long trueExtent, long... largeCounts)
            throws MPIException {
        assertThat(List.of(type.getSizeInBytes(), type.getTrueLbInBytes(), type.getTrueExtentInBytes()))
                .containsExactly(size, trueLb, trueExtent);
        assertThat(type.getContents().getLargeCounts()).containsExactly(largeCounts);
        assertThat(type.getContents().getAddresses()).isEmpty();
    }

    @Test
    default void datatypesTakeLargeCounts() throws MPIException {
        long[] lengths = {FAR, 1};
        long[] places = {8, 8 * FAR};
        assertMeasures(Datatype.createContiguous(FAR, INT), 4 * FAR, 0, 4 * FAR, FAR);
        assertMeasures(Datatype.createVector(FAR, 1, 2, INT), 4 * FAR, 0, 8 * FAR - 4, FAR, 1, 2);
        assertMeasures(Datatype.createHVector(2, FAR, 8 * FAR, INT), 8 * FAR, 0, 12 * FAR, 2, FAR, 8 * FAR);
        assertMeasures(
                Datatype.createIndexed(lengths, places, INT), 4 * FAR + 4, 32, 32 * FAR - 28, 2, FAR, 1, 8, 8 * FAR);
        assertMeasures(
                Datatype.createHIndexed(lengths, places, INT), 4 * FAR + 4, 8, 8 * FAR - 4, 2, FAR, 1, 8, 8 * FAR);
        assertMeasures(Datatype.createIndexedBlock(FAR, places, INT), 8 * FAR, 32, 36 * FAR - 32, 2, FAR, 8, 8 * FAR);
        assertMeasures(Datatype.createHIndexedBlock(FAR, places, INT), 8 * FAR, 8, 12 * FAR - 8, 2, FAR, 8, 8 * FAR);
        Datatype struct = Datatype.createStruct(lengths, places, new Datatype[] {MPI.BYTE, INT});
        assertMeasures(struct, FAR + 4, 8, 8 * FAR - 4, 2, FAR, 1, 8, 8 * FAR);
        assertThat(struct.getContents().getIntegers()).isEmpty();

        Datatype box = Datatype.createSubarray(
                new long[] {3, FAR}, new long[] {2, 1}, new long[] {0, FAR - 1}, MPI.ORDER_C, INT);
        assertMeasures(box, 8, 4 * FAR - 4, 4 * FAR + 4, 3, FAR, 2, 1, 0, FAR - 1);
        assertThat(box.getContents().getIntegers()).containsExactly(2, MPI.ORDER_C);
        int[] byBlock = {MPI.DISTRIBUTE_BLOCK};
        int[] usual = {MPI.DISTRIBUTE_DFLT_DARG};
        Datatype half =
                Datatype.createDarray(2, 1, new long[] {2 * FAR}, byBlock, usual, new int[] {2}, MPI.ORDER_C, INT);
        assertMeasures(half, 4 * FAR, 4 * FAR, 4 * FAR, 2 * FAR);
        assertThat(half.getContents().getIntegers()).containsExactly(2, 1, 1, byBlock[0], usual[0], 2, MPI.ORDER_C);
        assertThat(Datatype.createContiguous(3, INT).getContents().getLargeCounts())
                .isEmpty();
        assertThat(MPI.COMM_WORLD.packSize(FAR, INT)).isEqualTo(4 * FAR);
    }

    /** The file is sparse, so that only the pages that are touched take memory. */
    @Test
    default void collectivesAndPackingReachBeyondFourGibibytes(@TempDir Path folder) throws Exception {
        try (Intracomm comm = throwing();
                Arena arena = Arena.ofConfined();
                FileChannel file = FileChannel.open(folder.resolve("sparse"), CREATE, READ, WRITE)) {
            MemorySegment wide = file.map(FileChannel.MapMode.READ_WRITE, 0, FAR + 64, arena);
            long[] ones = {1, 1, 1, 1};
            long[] places = {FAR + 2, 0, FAR, 1};
            byte[] own = {(byte) (10 + rank())};
            comm.allGatherv(own, 1, MPI.BYTE, wide, ones, places, MPI.BYTE);
            for (int i = 0; i < 4; i++) {
                assertThat(wide.get(JAVA_BYTE, places[i])).isEqualTo((byte) (10 + i));
            }
            own[0] = 0;
            if (rank() == 1) {
                comm.scatterv(wide, ones, places, MPI.BYTE, own, 1, MPI.BYTE, 1);
            } else {
                comm.scatterv(null, null, null, MPI.BYTE, own, 1, MPI.BYTE, 1);
            }
            assertThat(own[0]).isEqualTo((byte) (10 + rank()));
            long[] tooFar = {0, 1, 2, FAR + 64};
            long[] absurd = {1L << 62, 1L << 62, 1L << 62, 1L << 62};
            assertFails(MPI.ERR_BUFFER, () -> comm.allGatherv(wide, ones, tooFar, MPI.BYTE));
            assertFails(MPI.ERR_COUNT, () -> comm.reduceScatter(wide, absurd, MPI.BYTE, MPI.BOR));

            int[] back = new int[2];
            assertThat(comm.pack(new int[] {5}, 1, INT, wide, FAR)).isEqualTo(FAR + 4);
            assertThat(Datatype.packExternal("external32", new int[] {6}, 1, INT, wide, FAR + 4))
                    .isEqualTo(FAR + 8);
            assertThat(wide.get(JAVA_BYTE, FAR + 7)).isEqualTo((byte) 6);
            Datatype.unpackExternal("external32", wide, FAR + 4, MPI.slice(back, 1), 1, INT);
            comm.unpack(wide, FAR, back, 1, INT);
            assertThat(back).containsExactly(5, 6);
            assertFails(MPI.ERR_TRUNCATE, () -> comm.pack(back, 2, INT, wide, FAR + 60));
        }
    }

    @Test
    default void aValueAndAnIndexNameTheirPair() throws MPIException {
        assertThat(Datatype.getValueIndex(MPI.DOUBLE, INT)).isSameAs(MPI.DOUBLE_INT);
        assertThat(Datatype.getValueIndex(INT, INT)).isSameAs(MPI.INT2);
        assertThat(Datatype.getValueIndex(MPI.DOUBLE, MPI.LONG)).isSameAs(MPI.DATATYPE_NULL);
        assertThat(Datatype.getValueIndex(MPI.CHAR, INT)).isSameAs(MPI.DATATYPE_NULL);
    }
}
