package io.verbena.mpj;

import static io.verbena.mpj.Checks.left;
import static io.verbena.mpj.Checks.rank;
import static io.verbena.mpj.Checks.refused;
import static io.verbena.mpj.Checks.right;
import static io.verbena.mpj.Checks.size;
import static io.verbena.mpj.Checks.world;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.MPI;
import mpi.Op;
import mpi.Prequest;
import mpi.Request;
import mpi.Status;
import mpi.User_function;

/** Messages and collectives of primitives. */
final class PrimitiveChecks {
    private PrimitiveChecks() {}

    public static void everyTypeHonoursItsOffsets() {
        Object[] arrays = {
            new byte[] {1, 2, 3, 4},
            new char[] {1, 2, 3, 4},
            new short[] {1, 2, 3, 4},
            new boolean[] {false, true, false, true},
            new int[] {1, 2, 3, 4},
            new long[] {1, 2, 3, 4},
            new float[] {1, 2, 3, 4},
            new double[] {1, 2, 3, 4}
        };
        Datatype[] types = {MPI.BYTE, MPI.CHAR, MPI.SHORT, MPI.BOOLEAN, MPI.INT, MPI.LONG, MPI.FLOAT, MPI.DOUBLE};
        for (int i = 0; i < types.length; i++) {
            Class<?> element = arrays[i].getClass().getComponentType();
            Object expected = Array.newInstance(element, 7);
            System.arraycopy(arrays[i], 1, expected, 2, 3);
            Object in = Array.newInstance(element, 7);
            Request receive = world.Irecv(in, 2, 5, types[i], MPI.ANY_SOURCE, MPI.ANY_TAG);
            world.Send(arrays[i], 1, 3, types[i], right, i);
            Status status = receive.Wait();
            assertThat(in).isEqualTo(expected);
            assertThat(List.of(status.source, status.tag, status.count, status.numEls, status.Get_count(types[i])))
                    .containsExactly(left, i, 3, 3, 3);
            in = Array.newInstance(element, 7);
            world.Allreduce(arrays[i], 1, in, 2, 3, types[i], types[i].equals(MPI.BOOLEAN) ? MPI.LAND : MPI.MAX);
            assertThat(in).isEqualTo(expected);
        }
    }

    public static void shortSendsDoNotWaitForTheirReceives() {
        int[] out = new int[30_000];
        int[] in = new int[out.length];
        for (int round = 0; round < 60; round++) {
            Arrays.fill(out, round + rank);
            world.Send(out, 0, out.length, MPI.INT, right, 0);
            Arrays.fill(out, -round);
            world.Isend(out, 0, out.length, MPI.INT, right, 0);
            Arrays.fill(out, 99);
            world.Recv(in, 0, in.length, MPI.INT, left, 0);
            assertThat(Arrays.stream(in).distinct()).containsExactly(round + left);
            world.Recv(in, 0, in.length, MPI.INT, left, 0);
            assertThat(Arrays.stream(in).distinct()).containsExactly(-round);
        }
    }

    public static void aShortSendThatNobodyReceivesHoldsNothingUp() {
        world.Send(new byte[100_000], 0, 100_000, MPI.BYTE, right, 0);
        assertThat(world.Probe(left, 0).Get_count(MPI.BYTE)).isEqualTo(100_000);
    }

    public static void sendrecvMayShiftWithinOneArray() {
        int[] values = IntStream.range(0, 300_001).map(i -> i + rank).toArray();
        world.Sendrecv(values, 1, 300_000, MPI.INT, right, 0, values, 0, 300_000, MPI.INT, left, 0);
        assertThat(Arrays.equals(
                        values,
                        0,
                        300_000,
                        IntStream.range(1, 300_001).map(i -> i + left).toArray(),
                        0,
                        300_000))
                .isTrue();
    }

    public static void stridesAndBoundsCountArrayElements() {
        Datatype marked =
                Datatype.Struct(new int[] {1, 1, 1}, new int[] {-1, 0, 3}, new Datatype[] {MPI.LB, MPI.DOUBLE, MPI.UB});
        Datatype two = Datatype.Contiguous(2, marked);
        assertThat(List.of(two.Lb(), two.Ub(), two.Extent(), two.Size())).containsExactly(-1, 7, 8, 2);
        assertThat(selected(two, 0)).containsExactly(0, 4);
        assertThat(selected(Datatype.Hvector(2, 2, 5, MPI.DOUBLE), 1)).containsExactly(1, 2, 6, 7);
        assertThat(selected(Datatype.Vector(2, 1, -2, MPI.DOUBLE2), 6)).containsExactly(6, 7, 2, 3);
        assertThat(selected(Datatype.Indexed(new int[] {1, 1}, new int[] {2, 0}, MPI.DOUBLE2), 0))
                .containsExactly(4, 5, 0, 1);
        assertThat(selected(Datatype.Hindexed(new int[] {1, 1}, new int[] {3, 0}, MPI.DOUBLE2), 0))
                .containsExactly(3, 4, 0, 1);
        refused(
                () -> Datatype.Struct(new int[] {1, 1}, new int[] {0, 1}, new Datatype[] {MPI.INT, MPI.DOUBLE}),
                "cannot mix");
    }

    private static double[] selected(Datatype type, int offset) {
        double[] in = new double[type.Size()];
        world.Sendrecv(
                IntStream.range(0, 10).asDoubleStream().toArray(),
                offset,
                1,
                type,
                right,
                0,
                in,
                0,
                in.length,
                MPI.DOUBLE,
                left,
                0);
        return in;
    }

    public static void booleansReachBackFromAnOffset() {
        Datatype backwards = Datatype.Vector(2, 1, -2, MPI.BOOLEAN);
        boolean[] flags = {rank == 0, true, false, false, rank == 1};
        world.Bcast(flags, 2, 1, backwards, 0);
        assertThat(flags).containsExactly(true, true, false, false, rank == 1);
    }

    public static void listsOfBlocks() {
        int[] counts = {1, 2, 0, 1};
        int[] displs = {3, 0, 2, 2};
        int[] all = new int[5];
        world.Allgatherv(new int[] {-1, rank + 1, rank + 1}, 1, counts[rank], MPI.INT, all, 1, counts, displs, MPI.INT);
        assertThat(all).containsExactly(0, 2, 2, 4, 1);
        int[] own = new int[3];
        world.Scatterv(rank == 2 ? all : null, 1, counts, displs, MPI.INT, own, 1, counts[rank], MPI.INT, 2);
        assertThat(Arrays.stream(own).sum()).isEqualTo(counts[rank] * (rank + 1));
        world.Reduce_scatter(new int[] {9, 1, 2, 3, 4}, 1, own, 0, counts, MPI.INT, MPI.SUM);
        assertThat(own[0]).isEqualTo(new int[] {4, 8, 0, 16}[rank]);
    }

    public static void pairsFindTheirLocation() {
        double[] best = new double[4];
        world.Allreduce(new double[] {rank % 2, rank, -rank, rank}, 0, best, 0, 2, MPI.DOUBLE2, MPI.MAXLOC);
        assertThat(best).containsExactly(1, 1, 0, 0);
        long[] least = new long[3];
        world.Scan(new long[] {rank == 0 ? 5 : 3, rank}, 0, least, 1, 1, MPI.LONG2, MPI.MINLOC);
        assertThat(least).containsExactly(0, rank == 0 ? 5 : 3, Math.min(rank, 1));
        refused(() -> world.Allreduce(best, 0, best, 0, 1, MPI.DOUBLE, MPI.MAXLOC), "DOUBLE2");
    }

    public static void aFunctionGetsWholeOperandsInRankOrder() {
        int length = 400_000;
        Op digits = new Op(
                new User_function() {
                    @Override
                    public void Call(Object in, int inOffset, Object inOut, int inOutOffset, int count, Datatype type) {
                        assertThat(count).isEqualTo(length);
                        for (int i = 0; i < count; i++) {
                            ((int[]) inOut)[inOutOffset + i] = Integer.parseInt(
                                    ((int[]) in)[inOffset + i] + "" + ((int[]) inOut)[inOutOffset + i]);
                        }
                    }
                },
                false);
        int[] values = new int[length];
        Arrays.fill(values, rank + 1);
        world.Allreduce(values, 0, values, 0, length, MPI.INT, digits);
        assertThat(Arrays.stream(values).distinct()).containsExactly(1234);
    }

    public static void requestsInArrays() {
        int[] in = new int[2];
        Prequest persistent = world.Recv_init(in, 1, 1, MPI.INT, left, 1);
        Request[] requests = {null, world.Irecv(in, 0, 1, MPI.INT, left, 0), persistent, MPI.REQUEST_NULL};
        assertThat(Request.Testany(requests)).isNull();
        for (int round = 0; round < 2; round++) {
            persistent.Start();
            world.Ssend(new int[] {round + 5}, 0, 1, MPI.INT, right, 1);
            assertThat(Request.Waitany(requests).index).isEqualTo(2);
            assertThat(in[1]).isEqualTo(round + 5);
        }
        requests[1].Cancel();
        assertThat(Request.Waitall(requests)[1].Test_cancelled()).isTrue();
        assertThat(Request.Waitany(requests).index).isEqualTo(MPI.UNDEFINED);
    }

    public static void bufferedSendsNeedRoom() {
        double[] values = new double[50_000];
        refused(() -> world.Bsend(values, 0, values.length, MPI.DOUBLE, right, 0), "no buffer is attached");
        MPI.Buffer_attach(ByteBuffer.allocate(world.Pack_size(values.length, MPI.DOUBLE)));
        values[49_999] = rank;
        world.Bsend(values, 0, values.length, MPI.DOUBLE, right, 0);
        world.Recv(values, 0, values.length, MPI.DOUBLE, left, 0);
        MPI.Buffer_detach();
        assertThat(values[49_999]).isEqualTo(left);
    }

    public static void tagsMayBeNegative() {
        world.Send(null, 0, 0, MPI.INT, right, -1);
        world.Send(null, 0, 0, MPI.INT, right, -7);
        assertThat(world.Recv(null, 0, 0, MPI.INT, left, -7).tag).isEqualTo(-7);
        assertThat(world.Recv(null, 0, 0, MPI.INT, left, MPI.ANY_TAG).tag).isEqualTo(-1);
    }

    public static void mistakesThrowAndMoveNothing() {
        int[] four = new int[4];
        refused(() -> world.Send(four, 5, 1, MPI.INT, right, 0), "offset is 5");
        refused(() -> world.Send(four, -1, 1, MPI.INT, right, 0), "offset is -1");
        refused(() -> world.Recv(four, 2, 3, MPI.INT, left, 0), "MPI_ERR_BUFFER");
        refused(() -> world.Send(four, 1, 1, MPI.DOUBLE, right, 0), "MPI_ERR_TYPE");
        refused(() -> world.Send(four, 0, 1, MPI.INT, size, 0), "no rank " + size);
        refused(() -> world.Send(four, 0, 1, MPI.INT, MPI.ANY_SOURCE, 0), "only for receives");
        refused(() -> world.Recv(four, 0, 1, MPI.INT, left, -40_000), "the tag is -40000");
        refused(
                () -> world.Send(four, 0, 1, MPI.INT, right, (Integer) MPI.COMM_WORLD.Attr_get(MPI.TAG_UB) + 1),
                "use tags from");
        refused(() -> world.Send(four, 0, 1, null, right, 0), "datatype is null");
        refused(() -> world.Bcast(four, 9, 1, MPI.INT, 0), "offset is 9");
        refused(() -> MPI.COMM_NULL.Rank(), "COMM_NULL");
        world.Barrier();
        assertThat(world.Iprobe(MPI.ANY_SOURCE, MPI.ANY_TAG)).isNull();
    }
}
