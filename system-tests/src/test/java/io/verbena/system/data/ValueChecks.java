package io.verbena.system.data;

import static io.verbena.system.data.World.SIZE;
import static io.verbena.system.data.World.assertFails;
import static io.verbena.system.data.World.committed;
import static io.verbena.system.data.World.contents;
import static io.verbena.system.data.World.direct;
import static io.verbena.system.data.World.ints;
import static io.verbena.system.data.World.neighbour;
import static io.verbena.system.data.World.rank;
import static io.verbena.system.data.World.shared;
import static io.verbena.system.data.World.stored;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.ShortBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import mpi.Comm;
import mpi.Datatype;
import mpi.File;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.Win;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A buffer's values mean to MPI what they mean to Java. */
interface ValueChecks {
    String SWITCH = "mpi_buffer_type_check";

    private static IntBuffer bigEndian(boolean direct, int... values) {
        int bytes = values.length * Integer.BYTES;
        return (direct ? ByteBuffer.allocateDirect(bytes) : ByteBuffer.allocate(bytes))
                .asIntBuffer()
                .put(0, values);
    }

    @Test
    default void bigEndianBuffersTravelAsTheirValues() throws MPIException {
        Intracomm comm = MPI.COMM_WORLD;
        for (int count : new int[] {1, 1000, 100_000}) {
            for (boolean direct : new boolean[] {true, false}) {
                int[] got = new int[count];
                comm.sendRecv(
                        bigEndian(direct, ints(count, rank())),
                        count,
                        MPI.INT,
                        neighbour(1),
                        0,
                        got,
                        count,
                        MPI.INT,
                        neighbour(-1),
                        0);
                assertThat(got).isEqualTo(ints(count, neighbour(-1)));

                IntBuffer back = bigEndian(direct, new int[count]);
                Request request = comm.iRecv(back, count, MPI.INT, neighbour(1), 1);
                comm.send(got, count, MPI.INT, neighbour(-1), 1);
                request.waitFor();
                assertThat(contents(back)).isEqualTo(ints(count, rank()));
            }
        }
    }

    @Test
    default void bigEndianBuffersOfEveryWidthReduceAsTheirValues() throws MPIException {
        for (int call = 0; call < 12; call++) {
            DoubleBuffer doubles = ByteBuffer.allocateDirect(8).asDoubleBuffer().put(0, 1.25);
            ShortBuffer shorts = ByteBuffer.allocate(2).asShortBuffer().put(0, (short) 200);
            FloatBuffer floats = ByteBuffer.allocateDirect(5)
                    .position(1)
                    .slice()
                    .asFloatBuffer()
                    .put(0, rank() + 0.5f);
            MPI.COMM_WORLD.allReduce(doubles, 1, MPI.DOUBLE, MPI.SUM);
            MPI.COMM_WORLD.iAllReduce(shorts, 1, MPI.SHORT, MPI.SUM).waitFor();
            MPI.COMM_WORLD.allReduce(floats, 1, MPI.FLOAT, MPI.MAX);
            assertThat(doubles.get(0)).isEqualTo(5.0);
            assertThat(shorts.get(0)).isEqualTo((short) 800);
            assertThat(floats.get(0)).isEqualTo(3.5f);
        }
    }

    @Test
    default void bytesOfABigEndianBufferAreThoseOfItsValuesHoweverTheyAreCut() throws MPIException {
        SplittableRandom random = new SplittableRandom(3);
        int[] values = ints(64, 1);
        for (int round = 0; round < 50; round++) {
            int block = random.nextInt(1, 12);
            try (Datatype pieces = committed(Datatype.createVector(10, block, block + random.nextInt(9), MPI.BYTE))) {
                byte[] expected = new byte[10 * block];
                byte[] packed = new byte[10 * block];
                MPI.COMM_SELF.pack(values, 1, pieces, expected, 0);
                MPI.COMM_SELF.pack(bigEndian(true, values), 1, pieces, packed, 0);
                assertThat(packed).isEqualTo(expected);

                int[] plain = new int[64];
                IntBuffer swapped = bigEndian(true, plain);
                MPI.COMM_SELF.unpack(packed, 0, plain, 1, pieces);
                MPI.COMM_SELF.unpack(packed, 0, swapped, 1, pieces);
                assertThat(contents(swapped)).isEqualTo(plain);
            }
        }
    }

    @Test
    default void aBigEndianWindowHoldsValues() throws MPIException {
        for (int count : new int[] {2, 50_000}) {
            for (boolean direct : new boolean[] {true, false}) {
                IntBuffer memory = bigEndian(direct, new int[count]);
                IntBuffer fetched = bigEndian(true, new int[count]);
                int[] ones = new int[count];
                Arrays.fill(ones, 1);
                try (Win win = new Win(memory, count, 1, MPI.INFO_NULL, MPI.COMM_WORLD)) {
                    win.fence(0);
                    win.put(direct(ints(count, neighbour(1))), count, MPI.INT, neighbour(1), 0, count, MPI.INT);
                    win.fence(0);
                    for (int target = 0; target < SIZE; target++) {
                        win.accumulate(bigEndian(true, ones), count, MPI.INT, target, 0, count, MPI.INT, MPI.SUM);
                    }
                    win.fence(0);
                    win.get(fetched, count, MPI.INT, neighbour(2), 0, count, MPI.INT);
                    win.fence(0);
                }
                assertThat(contents(memory)).isEqualTo(plusSize(ints(count, rank())));
                assertThat(contents(fetched)).isEqualTo(plusSize(ints(count, neighbour(2))));
            }
        }
    }

    private static int[] plusSize(int[] values) {
        return Arrays.stream(values).map(value -> value + SIZE).toArray();
    }

    @Test
    default void aBigEndianBufferIsStoredAsItsValues(@TempDir Path folder) throws MPIException, IOException {
        Path path = shared(folder, "values");
        IntBuffer read = bigEndian(true, 0);
        try (File file = World.create(path)) {
            file.writeAtAll(4L * rank(), bigEndian(true, rank() + 7), 1, MPI.INT);
            file.readAt(4L * rank(), read, 1, MPI.INT);
        }
        assertThat(read.get(0)).isEqualTo(rank() + 7);
        assertThat(stored(path)).containsExactly(7, 8, 9, 10);
    }

    @Test
    default void arithmeticOnBigEndianBytesIsRefusedAndTheRestIsNot() throws MPIException {
        Intracomm comm = MPI.COMM_WORLD;
        ByteBuffer bytes = MPI.newByteBuffer(8);
        for (int call = 0; call < 12; call++) {
            comm.allReduce(bytes, 1, MPI.DOUBLE, MPI.SUM);
        }
        bytes.order(ByteOrder.BIG_ENDIAN).putInt(0, 1 << rank());
        assertThat(assertFails(MPI.ERR_TYPE, () -> comm.allReduce(bytes, 1, MPI.DOUBLE, MPI.SUM)))
                .hasMessageContainingAll("nativeOrder", SWITCH);
        assertFails(MPI.ERR_TYPE, () -> comm.iScan(bytes, 1, MPI.INT, MPI.MAX));
        assertFails(MPI.ERR_TYPE, () -> Comm.reduceLocal(new int[1], bytes, 1, MPI.INT, MPI.SUM));
        comm.allReduce(bytes, 1, MPI.INT, MPI.BOR);
        comm.allReduce(bytes, 4, MPI.BYTE, MPI.MAX);
        comm.bcast(bytes, 1, MPI.INT, 0);
        assertThat(bytes.getInt(0)).isEqualTo(15);
    }

    @Test
    default void aTypedBufferMustAgreeWithItsDatatype() throws MPIException {
        Intracomm comm = MPI.COMM_WORLD;
        float[] floats = {1.5f, 2.5f};
        for (int call = 0; call < 12; call++) {
            comm.bcast(floats, 2, MPI.FLOAT, 0);
        }
        assertThat(assertFails(MPI.ERR_TYPE, () -> comm.allReduce(floats, 1, MPI.DOUBLE, MPI.SUM)))
                .hasMessageContainingAll("float[]", "MPI.DOUBLE", SWITCH);
        assertFails(MPI.ERR_TYPE, () -> comm.bcast(floats, 2, MPI.INT, 0));
        assertFails(MPI.ERR_TYPE, () -> comm.send(floats, 1, MPI.INT, rank(), 0));
        assertFails(MPI.ERR_TYPE, () -> comm.recv(new boolean[4], 1, MPI.INT, rank(), 0));
        assertFails(MPI.ERR_TYPE, () -> comm.recvInit(MPI.newLongBuffer(2), 1, MPI.DOUBLE, rank(), 0));
        assertFails(MPI.ERR_TYPE, () -> comm.pack(new double[2], 1, MPI.DOUBLE_INT, new byte[16], 0));

        int[] pair = {rank(), rank()};
        comm.allReduce(pair, 1, MPI.INT2, MPI.MAXLOC);
        assertThat(pair).containsExactly(3, 3);
        byte[] raw = new byte[8];
        comm.sendRecv(floats, 8, MPI.BYTE, rank(), 0, raw, 1, MPI.FLOAT_COMPLEX, rank(), 0);
        assertThat(ByteBuffer.wrap(raw).order(ByteOrder.nativeOrder()).getFloat(4))
                .isEqualTo(2.5f);
    }

    @Test
    default void aWindowMustAgreeWithTheTargetDatatype() throws MPIException {
        Object memory = rank() % 2 == 0 ? new float[2] : ByteBuffer.allocateDirect(8);
        try (Win win = new Win(memory, 2L, 4, MPI.INFO_NULL, MPI.COMM_WORLD)) {
            win.setErrhandler(MPI.ERRORS_RETURN);
            win.fence(0);
            assertFails(MPI.ERR_TYPE, () -> win.put(direct(1), 1, MPI.INT, 0, 0, 1, MPI.INT));
            assertFails(MPI.ERR_TYPE, () -> win.put(direct(1), 1, MPI.FLOAT, 0, 0, 1, MPI.FLOAT));
            assertFails(
                    MPI.ERR_TYPE,
                    () -> win.accumulate(MPI.newShortBuffer(1), 1, MPI.SHORT, 1, 0, 1, MPI.SHORT, MPI.SUM));
            win.fence(0);
        }
        float[] attached = new float[2];
        try (Win win = new Win(MPI.INFO_NULL, MPI.COMM_WORLD)) {
            win.setErrhandler(MPI.ERRORS_RETURN);
            win.attach(attached, 2L);
            win.lock(MPI.LOCK_SHARED, rank(), 0);
            win.put(direct(7), 1L, MPI.INT, rank(), win.getAddress(attached), 1L, MPI.INT);
            assertThatThrownBy(() -> win.unlock(rank()))
                    .hasMessageContaining(SWITCH)
                    .hasMessageContaining("MPI_ERR_TYPE");
            win.lock(MPI.LOCK_SHARED, rank(), 0);
            win.get(direct(7), 1L, MPI.INT, rank(), win.getAddress(attached), 1L, MPI.INT);
            assertFails(MPI.ERR_TYPE, () -> win.flush(rank()));
            win.get(new float[3], 3L, MPI.FLOAT, rank(), win.getAddress(attached), 3L, MPI.FLOAT);
            assertFails(MPI.ERR_RMA_RANGE, () -> win.unlock(rank()));
        }
        assertThat(attached).containsOnly(0);
    }

    @Test
    default void collectivesReachBackFromASlice() throws MPIException {
        int[] ones = {1, 1, 1, 1};
        int[] array = new int[4];
        IntBuffer direct = MPI.newIntBuffer(4);
        MPI.COMM_WORLD.allGatherv(
                new int[] {rank()}, 1, MPI.INT, MPI.slice(array, 2), ones, new int[] {1, 0, -1, -2}, MPI.INT);
        MPI.COMM_WORLD
                .iAllToAllv(
                        MPI.slice(array, 4),
                        ones,
                        new int[] {-1, -2, -3, -4},
                        MPI.INT,
                        MPI.slice(direct, 1),
                        ones,
                        new int[] {-1, 0, 1, 2},
                        MPI.INT)
                .waitFor();
        assertThat(array).containsExactly(3, 2, 1, 0);
        assertThat(contents(direct.clear())).containsOnly(rank());
        assertFails(
                MPI.ERR_BUFFER,
                () -> MPI.COMM_WORLD.allGatherv(
                        ones, 1, MPI.INT, MPI.slice(array, 2), ones, new int[] {0, -1, -2, -3}, MPI.INT));
    }
}
