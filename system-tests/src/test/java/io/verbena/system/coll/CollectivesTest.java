package io.verbena.system.coll;

import static io.verbena.system.coll.EveryForm.check;
import static io.verbena.system.coll.EveryForm.room;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static mpi.MPI.INT;
import static mpi.MPI.SUM;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.junit.MpiTest;
import io.verbena.system.coll.EveryForm.Data;
import io.verbena.system.harness.AlsoOnUcc;
import io.verbena.system.harness.EveryTransport;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import mpi.CartComm;
import mpi.Comm;
import mpi.Datatype;
import mpi.GraphComm;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.Request;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The collective methods of package mpi, in real jobs. The algorithms have their own tests in the runtime. */
@MpiTest(ranks = 4, launches = EveryTransport.class)
@AlsoOnUcc
class CollectivesTest {
    private static final int[] ONES = {1, 1, 1, 1};
    private static final int[] BACKWARDS = {3, 2, 1, 0};

    private Intracomm comm;
    private int rank;

    @BeforeEach
    void duplicate() throws MPIException {
        comm = MPI.COMM_WORLD.dup();
        comm.setErrhandler(MPI.ERRORS_RETURN);
        rank = comm.getRank();
    }

    @AfterEach
    void free() throws MPIException {
        comm.free();
    }

    private static int[] ints(int length, IntUnaryOperator values) {
        return IntStream.range(0, length).map(values).toArray();
    }

    private int[] atRoot(int root, int[] there, int... elsewhere) {
        return rank == root ? there : elsewhere;
    }

    @Test
    void broadcastsAndGathers() throws Exception {
        int[] all = {10, 11, 12, 13};
        int[] reversed = {13, 12, 11, 10};
        Data own = new Data(10 + rank);
        check(comm, "bcast", new int[] {12}, own, 1, INT, 2);
        check(comm, "gather", atRoot(1, all, -1), own, 1, INT, room(rank == 1 ? 4 : 1), 1, INT, 1);
        check(comm, "gather", atRoot(1, all, 10 + rank), rank == 1 ? new Data(0, 11, 0, 0) : own, 1, INT, 1);
        check(comm, "gatherv", atRoot(3, reversed, -1), own, 1, INT, room(rank == 3 ? 4 : 1), ONES, BACKWARDS, INT, 3);
        if (rank == 3) {
            check(comm, "gatherv", reversed, new Data(13, 0, 0, 0), ONES, BACKWARDS, INT, 3);
        } else {
            check(comm, "gatherv", own.values, own, 1, INT, 3);
        }
        check(comm, "allGather", all, own, 1, INT, room(4), 1, INT);
        check(comm, "allGather", all, new Data(ints(4, i -> i == rank ? 10 + i : 0)), 1, INT);
        check(comm, "allGatherv", reversed, own, 1, INT, room(4), ONES, BACKWARDS, INT);
        check(
                comm,
                "allGatherv",
                reversed,
                new Data(ints(4, i -> i == 3 - rank ? 10 + rank : 0)),
                ONES,
                BACKWARDS,
                INT);
    }

    @Test
    void scattersAndExchanges() throws Exception {
        Data row = new Data(ints(4, to -> 10 * rank + to));
        check(comm, "scatter", new int[] {20 + rank}, row, 1, INT, room(1), 1, INT, 2);
        check(comm, "scatter", atRoot(2, row.values, 20 + rank), rank == 2 ? row : room(1), 1, INT, 2);
        check(comm, "scatterv", new int[] {13 - rank}, row, ONES, BACKWARDS, INT, room(1), 1, INT, 1);
        if (rank == 1) {
            check(comm, "scatterv", row.values, row, ONES, BACKWARDS, INT, 1);
        } else {
            check(comm, "scatterv", new int[] {13 - rank}, room(1), 1, INT, 1);
        }
        int[] column = ints(4, from -> 10 * from + rank);
        check(comm, "allToAll", column, row, 1, INT, room(4), 1, INT);
        check(comm, "allToAll", column, row, 1, INT);
        check(
                comm,
                "allToAllv",
                ints(4, i -> column[3 - i]),
                row,
                ONES,
                ints(4, i -> i),
                INT,
                room(4),
                ONES,
                BACKWARDS,
                INT);
        Datatype[] types = {INT, INT, INT, INT};
        check(
                comm,
                "allToAllw",
                ints(4, i -> column[3 - i]),
                row,
                ONES,
                ints(4, i -> 4 * i),
                types,
                room(4),
                ONES,
                ints(4, i -> 12 - 4 * i),
                types);
    }

    @Test
    void reduces() throws Exception {
        Data row = new Data(ints(4, i -> 10 * i + rank));
        int[] sums = {6, 46, 86, 126};
        check(comm, "reduce", atRoot(2, sums, -1, -1, -1, -1), row, room(4), 4, INT, SUM, 2);
        check(comm, "reduce", atRoot(2, sums, row.values), row, 4, INT, SUM, 2);
        check(comm, "allReduce", sums, row, room(4), 4, INT, SUM);
        check(comm, "allReduce", sums, row, 4, INT, SUM);
        int[] share = {sums[rank]};
        int[] shareInPlace = ints(4, i -> i == 0 ? sums[rank] : row.values[i]);
        check(comm, "reduceScatter", share, row, room(1), ONES, INT, SUM);
        check(comm, "reduceScatter", shareInPlace, row, ONES, INT, SUM);
        check(comm, "reduceScatterBlock", share, row, room(1), 1, INT, SUM);
        check(comm, "reduceScatterBlock", shareInPlace, row, 1, INT, SUM);
        Data bit = new Data(1 << rank);
        check(comm, "scan", new int[] {(2 << rank) - 1}, bit, room(1), 1, INT, SUM);
        check(comm, "scan", new int[] {(2 << rank) - 1}, bit, 1, INT, SUM);
        check(comm, "exScan", atRoot(0, new int[] {-1}, (1 << rank) - 1), bit, room(1), 1, INT, SUM);
        check(comm, "exScan", atRoot(0, new int[] {1}, (1 << rank) - 1), bit, 1, INT, SUM);

        int[] local = {1, 2};
        Comm.reduceLocal(new int[] {10, 20}, local, 2, INT, Op.ofInts((in, inOut) -> in - inOut, false));
        assertThat(local).containsExactly(9, 18);
    }

    /** A contiguous type of one pair is packed first, where the pair itself is reduced as it lies. */
    @Test
    void pairsAreReducedLocallyWithTheirPaddingLeftAlone() throws MPIException {
        Random random = new Random(rank);
        for (Datatype pair : List.of(MPI.SHORT_INT, MPI.LONG_INT, MPI.DOUBLE_INT, MPI.FLOAT_INT, MPI.INT2)) {
            Datatype packed = Datatype.createContiguous(1, pair);
            packed.commit();
            boolean wide = pair.equals(MPI.LONG_INT) || pair.equals(MPI.DOUBLE_INT);
            for (int round = 0; round < 12; round++) {
                int count = new int[] {1, 3, 1500}[round % 3];
                // The last pair's padding may be missing.
                int bytes = wide ? 16 * count - 4 : 8 * count;
                ByteBuffer[] operands = new ByteBuffer[3];
                for (int i = 0; i < operands.length; i++) {
                    operands[i] = random.nextBoolean()
                            ? MPI.newByteBuffer(bytes)
                            : ByteBuffer.allocate(bytes).order(ByteOrder.nativeOrder());
                    for (int at = 0; at < bytes; at++) {
                        operands[i].put(at, (byte) (random.nextInt(8) == 0 ? random.nextInt() : 0));
                    }
                }
                operands[2].put(0, operands[1], 0, bytes);
                Op op = random.nextBoolean() ? MPI.MAXLOC : MPI.MINLOC;
                Comm.reduceLocal(operands[0], operands[1], count, pair, op);
                Comm.reduceLocal(operands[0], operands[2], count, packed, op);
                assertThat(operands[1].mismatch(operands[2]))
                        .as("%s, round %d", pair.getName(), round)
                        .isEqualTo(-1);
            }
            packed.free();
        }
    }

    @Test
    void worksBetweenGroupsOfUnequalSize() throws Exception {
        boolean alone = rank == 0;
        try (Intracomm side = comm.split(alone ? 0 : 1, rank);
                Intercomm inter = comm.createIntercomm(side, 0, alone ? 1 : 0, 7)) {
            Data own = new Data(10 + rank);
            int[] theirs = alone ? new int[] {11, 12, 13} : new int[] {10};
            int rootIsRank2 = alone ? 1 : rank == 2 ? MPI.ROOT : MPI.PROC_NULL;
            int rootIsRank0 = alone ? MPI.ROOT : 0;
            inter.barrier();
            check(inter, "bcast", alone ? new int[] {12} : own.values, own, 1, INT, rootIsRank2);
            check(inter, "bcast", new int[] {10}, own, 1, INT, rootIsRank0);
            check(inter, "gather", atRoot(0, theirs, -1, -1, -1), own, 1, INT, room(3), 1, INT, rootIsRank0);
            check(
                    inter,
                    "scatter",
                    atRoot(0, new int[] {-1}, 4 + rank),
                    new Data(5, 6, 7),
                    1,
                    INT,
                    room(1),
                    1,
                    INT,
                    rootIsRank0);
            check(inter, "reduce", atRoot(0, new int[] {36}, -1), own, room(1), 1, INT, SUM, rootIsRank0);
            check(inter, "reduce", atRoot(2, new int[] {10}, -1), own, room(1), 1, INT, SUM, rootIsRank2);
            check(inter, "allGather", theirs, own, 1, INT, room(theirs.length), 1, INT);
            check(inter, "allToAll", theirs, new Data(10 + rank, 10, 10), 1, INT, room(theirs.length), 1, INT);
            check(inter, "allReduce", atRoot(0, new int[] {36}, 10), own, room(1), 1, INT, SUM);
            check(
                    inter,
                    "reduceScatterBlock",
                    atRoot(0, new int[] {3, 6, 9}, rank),
                    new Data(1, 2, 3),
                    room(alone ? 3 : 1),
                    alone ? 3 : 1,
                    INT,
                    SUM);
            // Each has room for a block, and gets none.
            inter.gather(null, 0, INT, new int[3], 1, INT, rootIsRank0);
            inter.scatter(null, 0, INT, new int[1], 1, INT, rootIsRank0);
            inter.allGather(null, 0, INT, new int[3], 1, INT);
            inter.setErrhandler(MPI.ERRORS_RETURN);
            assertRefused(MPI.ERR_ARG, () -> inter.allReduce(new int[1], 1, INT, SUM));
        }
    }

    @Test
    void followsTheEdgesOfTopologies() throws Exception {
        // Both neighbours in the first dimension are one process, and one in the second is missing.
        try (CartComm grid = comm.createCart(new int[] {2, 2}, new boolean[] {true, false}, false)) {
            int across = rank ^ 2;
            boolean left = rank % 2 == 0;
            int[] gathered = {across, across, left ? -1 : rank - 1, left ? rank + 1 : -1};
            int[] exchanged = {10 * across + 1, 10 * across, left ? -1 : 10 * rank - 7, left ? 10 * rank + 12 : -1};
            Data row = new Data(ints(4, edge -> 10 * rank + edge));
            check(grid, "neighborAllGather", gathered, new Data(rank), 1, INT, room(4), 1, INT);
            check(
                    grid,
                    "neighborAllGatherv",
                    ints(4, i -> gathered[3 - i]),
                    new Data(rank),
                    1,
                    INT,
                    room(4),
                    ONES,
                    BACKWARDS,
                    INT);
            check(grid, "neighborAllToAll", exchanged, row, 1, INT, room(4), 1, INT);
            check(
                    grid,
                    "neighborAllToAllv",
                    ints(4, i -> exchanged[3 - i]),
                    row,
                    ONES,
                    ints(4, i -> i),
                    INT,
                    room(4),
                    ONES,
                    BACKWARDS,
                    INT);
        }
        int[] below = ints(rank, i -> i);
        int[] above = ints(3 - rank, i -> rank + 1 + i);
        try (GraphComm order = comm.createDistGraphAdjacent(below, above, MPI.INFO_NULL, false)) {
            check(
                    order,
                    "neighborAllToAll",
                    ints(rank, from -> 10 * from + rank),
                    new Data(ints(3 - rank, i -> 10 * rank + above[i])),
                    1,
                    INT,
                    room(rank),
                    1,
                    INT);
        }
    }

    @Test
    void refusesNeighboursThatDisagree() throws MPIException {
        int[] two = new int[2];
        try (CartComm ring = comm.createCart(new int[] {4}, new boolean[] {true}, false);
                GraphComm oneWay = comm.createGraph(new int[] {1, 2, 3, 4}, new int[] {1, 2, 3, 0}, true)) {
            ring.neighborAllGather(null, 0, INT, two, 1, INT);
            assertRefused(MPI.ERR_TRUNCATE, () -> ring.neighborAllGather(two, 1, INT, null, 0, INT));
            assertRefused(MPI.ERR_TOPOLOGY, () -> oneWay.neighborAllGather(two, 0, INT, null, 0, INT));
        }
    }

    @Test
    void movesLargeArrays() throws MPIException {
        int block = 300_001;
        int[] own = new int[block];
        comm.scatter(rank == 1 ? ints(4 * block, i -> i) : null, block, INT, own, block, INT, 1);
        assertThat(Arrays.mismatch(own, ints(block, i -> rank * block + i))).isNegative();

        int[] all = new int[4 * block];
        comm.allGather(own, block, INT, all, block, INT);
        comm.allReduce(all, all.length, INT, SUM);
        comm.reduce(all, all.length, INT, SUM, 3);
        comm.bcast(all, all.length, INT, 3);
        assertThat(Arrays.mismatch(all, ints(all.length, i -> 16 * i))).isNegative();
    }

    @Test
    void addsLongRunsOfDoublesInDirectBuffersAndArrays() throws MPIException {
        double[] own =
                IntStream.range(0, 150_001).mapToDouble(i -> i + rank / 4.0).toArray();
        double[] expected =
                IntStream.range(0, own.length).mapToDouble(i -> 4.0 * i + 1.5).toArray();
        DoubleBuffer in = MPI.newDoubleBuffer(own.length).put(own);
        DoubleBuffer out = MPI.newDoubleBuffer(own.length + 1);
        double[] sum = new double[own.length];
        comm.allReduce(own, sum, own.length, MPI.DOUBLE, SUM);
        assertThat(Arrays.mismatch(sum, expected)).isNegative();
        comm.allReduce(in, out, own.length, MPI.DOUBLE, SUM);
        assertThat(out.slice(0, own.length).mismatch(DoubleBuffer.wrap(expected)))
                .isNegative();
        assertThat(out.get(own.length)).isZero();
        comm.allReduce(in, own.length, MPI.DOUBLE, SUM);
        assertThat(in.clear().mismatch(DoubleBuffer.wrap(expected))).isNegative();
    }

    @Test
    void takesBooleansDerivedTypesAndReadOnlySources() throws MPIException {
        boolean[] flags = {true, rank == 2, false};
        comm.allReduce(flags, 3, MPI.BOOLEAN, MPI.LOR);
        assertThat(flags).containsExactly(true, true, false);

        try (Datatype strided = Datatype.createVector(2, 1, 4, INT);
                Datatype column = Datatype.createResized(strided, 0, Integer.BYTES)) {
            column.commit();
            int[] matrix = new int[8];
            comm.allGather(IntBuffer.wrap(new int[] {rank, 10 + rank}).asReadOnlyBuffer(), 2, INT, matrix, 1, column);
            assertThat(matrix).containsExactly(0, 1, 2, 3, 10, 11, 12, 13);
        }
    }

    @Test
    void keepsRankOrderForAnOperationThatIsNotCommutative() throws MPIException {
        Op concatenate = Op.ofLongs((lower, upper) -> Long.parseLong(lower + "" + upper), false);
        long[] digits = {rank + 1};
        comm.allReduce(digits, 1, MPI.LONG, concatenate);
        assertThat(digits).containsExactly(1234);
    }

    /** A short allreduce takes a fast path, but not from a closeable buffer, nor behind a call in flight. */
    @Test
    void shortAllreducesGiveTheSameBitsWhicheverWayEachRankTakes() throws MPIException {
        double[] own = {Math.pow(0.1, 5 * rank) / 3, rank == 1 ? 1e16 : -1.1};
        double[] first = new double[2];
        comm.allReduce(own, first, 2, MPI.DOUBLE, SUM);
        assertThat(most(Arrays.hashCode(first))).isEqualTo(Arrays.hashCode(first));
        try (Arena arena = Arena.ofShared()) {
            Object closeable = arena.allocateFrom(JAVA_DOUBLE, own);
            for (int i = 0; i < 60; i++) {
                Request barrier = i % 7 == 0 ? comm.iBarrier() : null;
                if (barrier != null && rank < 2) {
                    barrier.waitFor();
                }
                double[] sum = new double[2];
                comm.allReduce(i % 5 == rank ? closeable : own, sum, 2, MPI.DOUBLE, SUM);
                assertThat(sum).containsExactly(first);
                if (barrier != null && rank >= 2) {
                    barrier.waitFor();
                }
                int[] inPlace = ints(1 + 7 * i, at -> at + rank);
                comm.allReduce(inPlace, inPlace.length, INT, SUM);
                assertThat(inPlace).isEqualTo(ints(inPlace.length, at -> 4 * at + 6));
                if (i % 10 < 2) {
                    comm.reduce(inPlace, 1, INT, SUM, 0);
                }
            }
        }
        assertRefused(MPI.ERR_BUFFER, () -> comm.allReduce(own, new double[1], 2, MPI.DOUBLE, SUM));
        assertRefused(MPI.ERR_BUFFER, () -> comm.allReduce(null, first, 2, MPI.DOUBLE, SUM));
        assertRefused(MPI.ERR_COUNT, () -> comm.allReduce(own, -1, MPI.DOUBLE, SUM));
        if (EveryTransport.current().equals("sm")) {
            assertRefused(
                    rank == 0 ? MPI.ERR_TRUNCATE : MPI.ERR_COUNT,
                    () -> comm.allReduce(own, rank == 0 ? 1 : 2, MPI.DOUBLE, SUM));
        }
        assertThat(most(rank)).isEqualTo(3);
    }

    @Test
    void hasAnyNumberInFlight() throws MPIException {
        int[][] data = new int[900][];
        Request[] requests = new Request[data.length];
        for (int i = 0; i < data.length; i++) {
            data[i] = new int[] {i + rank};
            requests[i] = switch (i % 3) {
                case 0 -> comm.iAllReduce(data[i], 1, INT, MPI.MAX);
                case 1 -> comm.iBcast(data[i], 1, INT, 3);
                default -> comm.iScan(data[i], 1, INT, MPI.MIN);
            };
        }
        comm.barrier();
        for (int i = data.length - 1; i >= 0; i--) {
            requests[i].waitFor();
            assertThat(data[i][0]).isEqualTo(i % 3 == 2 ? i : i + 3);
        }
    }

    @Test
    void startingOneDoesNotWaitForTheOtherRanks() throws MPIException {
        int[] sum = {rank};
        if (rank == 1) {
            comm.recv(null, 0, INT, 0, 0);
        }
        Request first = comm.iAllReduce(sum, 1, INT, SUM);
        if (rank == 0) {
            comm.sSend(null, 0, INT, 1, 0);
        }
        first.waitFor();
        assertThat(sum).containsExactly(6);
    }

    @Test
    void refusesBadArgumentsBeforeAnyByteMoves() throws MPIException {
        int[] four = new int[4];
        assertRefused(MPI.ERR_ROOT, () -> comm.bcast(four, 1, INT, 4));
        assertRefused(MPI.ERR_ROOT, () -> comm.reduce(four, 1, INT, SUM, MPI.ROOT));
        assertRefused(MPI.ERR_COUNT, () -> comm.iBcast(four, -1, INT, 0));
        assertRefused(MPI.ERR_COUNT, () -> comm.allGather(four, Long.MAX_VALUE / 2, INT));
        assertRefused(MPI.ERR_COUNT, () -> comm.reduceScatter(four, new int[] {1, 1, -1, 1}, INT, SUM));
        assertRefused(MPI.ERR_TYPE, () -> comm.bcast(four, 1, MPI.DATATYPE_NULL, 0));
        assertRefused(MPI.ERR_OP, () -> comm.allReduce(new double[1], 1, MPI.DOUBLE, MPI.BAND));
        assertRefused(MPI.ERR_BUFFER, () -> comm.allGather(four, 1, INT, new int[3], 1, INT));
        assertRefused(MPI.ERR_BUFFER, () -> comm.allGatherv(four, ONES, new int[] {0, 1, 2, 4}, INT));
        assertRefused(MPI.ERR_BUFFER, () -> comm.allGatherv(four, ONES, new int[] {-1, 1, 2, 3}, INT));
        assertRefused(MPI.ERR_BUFFER, () -> comm.allReduce(IntBuffer.wrap(four).asReadOnlyBuffer(), 1, INT, SUM));
        assertRefused(MPI.ERR_ARG, () -> comm.allGatherv(four, new int[3], BACKWARDS, INT));
        assertRefused(MPI.ERR_ARG, () -> comm.gatherv(four, 1, INT, rank));
        assertRefused(MPI.ERR_ARG, () -> comm.gatherv(four, ONES, BACKWARDS, INT, rank ^ 1));
        assertRefused(MPI.ERR_TOPOLOGY, () -> comm.neighborAllGather(four, 1, INT, four, 1, INT));

        comm.allGather(new int[] {rank}, 1, INT, four, 1, INT);
        assertThat(four).containsExactly(0, 1, 2, 3);
    }

    @Test
    void reportsABlockThatIsTooLongAndWritesNothingPastIt() throws MPIException {
        int[] all = {-1, -1, -1, -1, -1};
        ThrowingCallable gather =
                () -> comm.gatherv(new int[] {rank, 9}, rank == 3 ? 2 : 1, INT, all, ONES, ints(4, i -> i), INT, 0);
        if (rank == 0) {
            assertRefused(MPI.ERR_TRUNCATE, gather);
            // UCX drops the whole of a message that is too long.
            assertThat(all).containsExactly(0, 1, 2, EveryTransport.current().startsWith("ucx") ? -1 : 3, -1);
        } else {
            assertThatCode(gather).doesNotThrowAnyException();
        }
    }

    private long most(long own) throws MPIException {
        long[] value = {own};
        comm.allReduce(value, 1, MPI.LONG, MPI.MAX);
        return value[0];
    }

    private static void assertRefused(int errorClass, ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        MPIException.class,
                        e -> assertThat(e.getErrorClass()).as(e.getMessage()).isEqualTo(errorClass));
    }
}
