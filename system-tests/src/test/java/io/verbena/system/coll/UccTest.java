package io.verbena.system.coll;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static mpi.MPI.INT;
import static mpi.MPI.SUM;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.verbena.junit.MpiTest;
import io.verbena.runtime.CommHandle;
import io.verbena.runtime.MpiRuntime;
import io.verbena.system.harness.EveryTransport;
import io.verbena.system.harness.Transports;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import mpi.Comm;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.Request;
import mpi.tool.Tool;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Coll ucc on the real library. Its counters show which calls it has carried, and what was copied. */
@MpiTest(ranks = 4, launches = EveryTransport.class)
@Transports("ucc")
class UccTest {
    private Intracomm comm;
    private int rank;

    @BeforeEach
    void duplicate() throws MPIException {
        comm = MPI.COMM_WORLD.dup();
        rank = comm.getRank();
    }

    @AfterEach
    void free() throws MPIException {
        comm.free();
    }

    /** A collective on blocks of ints. Element i of rank r's input is {@code 7 * i + r}, and the root is 1. */
    enum Kind {
        BCAST,
        REDUCE,
        ALLREDUCE,
        ALLGATHER,
        ALLTOALL,
        REDUCE_SCATTER,
        REDUCE_SCATTER_BLOCK;

        /** Rank r gets {@code count + r} elements of a reduce-scatter. */
        static int[] counts(int size, int count) {
            return ints(size, rank -> count + rank);
        }

        void run(Intracomm on, Object in, Object out, int count) throws MPIException {
            switch (this) {
                case BCAST -> on.bcast(on.getRank() == 1 ? in : out, count, INT, 1);
                case REDUCE -> on.reduce(in, out, count, INT, SUM, 1);
                case ALLREDUCE -> on.allReduce(in, out, count, INT, SUM);
                case ALLGATHER -> on.allGather(in, count, INT, out, count, INT);
                case ALLTOALL -> on.allToAll(in, count, INT, out, count, INT);
                case REDUCE_SCATTER -> on.reduceScatter(in, out, counts(on.getSize(), count), INT, SUM);
                case REDUCE_SCATTER_BLOCK -> on.reduceScatterBlock(in, out, count, INT, SUM);
            }
        }

        Request start(Intracomm on, Object in, Object out, int count) throws MPIException {
            return switch (this) {
                case BCAST -> on.iBcast(on.getRank() == 1 ? in : out, count, INT, 1);
                case REDUCE -> on.iReduce(in, out, count, INT, SUM, 1);
                case ALLREDUCE -> on.iAllReduce(in, out, count, INT, SUM);
                case ALLGATHER -> on.iAllGather(in, count, INT, out, count, INT);
                case ALLTOALL -> on.iAllToAll(in, count, INT, out, count, INT);
                case REDUCE_SCATTER -> on.iReduceScatter(in, out, counts(on.getSize(), count), INT, SUM);
                case REDUCE_SCATTER_BLOCK -> on.iReduceScatterBlock(in, out, count, INT, SUM);
            };
        }

        int[] result(int rank, int size, int count) {
            IntUnaryOperator sum = i -> 7 * i * size + size * (size - 1) / 2;
            int first = rank * count;
            return switch (this) {
                case BCAST -> ints(rank == 1 ? 0 : count, i -> 7 * i + 1);
                case REDUCE -> ints(rank == 1 ? count : 0, sum);
                case ALLREDUCE -> ints(count, sum);
                case ALLGATHER -> ints(size * count, i -> 7 * (i % count) + i / count);
                case ALLTOALL -> ints(size * count, i -> 7 * (first + i % count) + i / count);
                case REDUCE_SCATTER -> ints(count + rank, i -> sum.applyAsInt(first + rank * (rank - 1) / 2 + i));
                case REDUCE_SCATTER_BLOCK -> ints(count, i -> sum.applyAsInt(first + i));
            };
        }
    }

    private static int[] ints(int length, IntUnaryOperator values) {
        return IntStream.range(0, length).map(values).toArray();
    }

    private static int[] input(int rank, int count) {
        return ints(4 * count + 7, i -> 7 * i + rank);
    }

    /** Checks the result, and that the rest of the buffer is still zero. */
    private static void assertHolds(Object buffer, int[] result, Object what) {
        int[] held = Holder.read(buffer);
        assertThat(Arrays.mismatch(held, Arrays.copyOf(result, held.length)))
                .as("first wrong element of %s", what)
                .isNegative();
    }

    private static long calls() throws MPIException {
        return Tool.performanceVariable("coll_ucc_calls").read();
    }

    private static long copiedBytes() throws MPIException {
        return Tool.performanceVariable("coll_ucc_copied_bytes").read();
    }

    @ParameterizedTest
    @EnumSource
    void carriesEveryKindWhateverBufferEachRankPasses(Kind kind) throws MPIException {
        List<Holder> holders = List.of(Holder.values());
        try (Intracomm three = comm.split(rank / 3, rank)) {
            for (Intracomm on : rank < 3 ? List.of(comm, three) : List.of(comm)) {
                int turn = rank;
                for (int count : new int[] {1, 1, 700, 700, 70_001, 70_001}) {
                    try (Arena arena = Arena.ofConfined()) {
                        Object in = holders.get(turn++ % 4).of(arena, input(rank, count));
                        Object out = holders.get((turn + rank) % 4).of(arena, new int[4 * count + 7]);
                        long before = calls();
                        if ((turn - rank) % 2 == 0) {
                            kind.run(on, in, out, count);
                        } else {
                            kind.start(on, in, out, count).waitFor();
                        }
                        assertThat(calls() - before).isOne();
                        assertHolds(out, kind.result(rank, on.getSize(), count), count + " on " + on.getSize());
                        assertHolds(in, input(rank, count), "the input");
                    }
                }
            }
        }
    }

    @Test
    void aBarrierHoldsEveryRankUntilTheLastHasCome() throws MPIException {
        comm.barrier();
        long before = calls();
        if (rank == 3) {
            for (int other = 0; other < 3; other++) {
                comm.recv(null, 0, INT, other, 0);
            }
        }
        Request barrier = comm.iBarrier();
        if (rank < 3) {
            for (int look = 0; look < 200; look++) {
                assertThat(barrier.test()).isFalse();
            }
            comm.send(null, 0, INT, 3, 0);
        }
        barrier.waitFor();
        comm.barrier();
        assertThat(calls() - before).isEqualTo(2);
    }

    @Test
    void usesNativeBuffersWhereTheyLieAndCopiesTheRest() throws MPIException {
        IntBuffer direct = MPI.newIntBuffer(1000);
        long before = copiedBytes();
        comm.allReduce(direct, MPI.newIntBuffer(1000), 1000, INT, SUM);
        assertThat(copiedBytes() - before).isZero();
        comm.allReduce(new int[1000], direct, 1000, INT, SUM);
        assertThat(copiedBytes() - before).isEqualTo(4000);
        comm.allReduce(MPI.slice(MPI.newByteBuffer(4001), 1), direct, 1000, INT, SUM);
        assertThat(copiedBytes() - before).isEqualTo(8000);
    }

    @Test
    void ranksMayPassDifferentDatatypes() throws MPIException {
        try (Datatype strided = Datatype.createVector(2, 1, 2, INT)) {
            strided.commit();
            long before = calls();
            int[] data = rank % 2 == 0 ? new int[] {rank, 5} : new int[] {rank, -1, 5};
            comm.allReduce(data, 2 - rank % 2, rank % 2 == 0 ? INT : strided, SUM);
            assertThat(data).isEqualTo(rank % 2 == 0 ? new int[] {6, 20} : new int[] {6, -1, 20});
            data[0] = 10 + rank;
            comm.bcast(data, 2 - rank % 2, rank % 2 == 0 ? INT : strided, 3);
            assertThat(data).isEqualTo(rank % 2 == 0 ? new int[] {13, 20} : new int[] {13, -1, 20});
            assertThat(calls() - before).isEqualTo(2);
        }
    }

    @Test
    void everyOperationOnIntegersGivesWhatOurOwnLoopsDo() throws MPIException {
        int bytes = 800;
        for (Datatype type : List.of(MPI.BYTE, MPI.CHAR, MPI.SHORT, INT, MPI.LONG)) {
            for (Op op : List.of(
                    SUM, MPI.PROD, MPI.MAX, MPI.MIN, MPI.LAND, MPI.LOR, MPI.LXOR, MPI.BAND, MPI.BOR, MPI.BXOR)) {
                int count = bytes / (type.equals(MPI.BYTE) ? 1 : type.equals(INT) ? 4 : type.equals(MPI.LONG) ? 8 : 2);
                byte[] expected = noise(0, bytes);
                for (int other = 1; other < 4; other++) {
                    Comm.reduceLocal(noise(other, bytes), expected, count, type, op);
                }
                byte[] data = noise(rank, bytes);
                long before = calls();
                comm.allReduce(data, count, type, op);
                assertThat(calls() - before).isOne();
                assertThat(data).as("%s of %s", op, type).isEqualTo(expected);
            }
        }
    }

    /** Half of its words are zero. */
    private static byte[] noise(int seed, int bytes) {
        Random random = new Random(seed * 7919L);
        ByteBuffer data = ByteBuffer.allocate(bytes);
        while (data.hasRemaining()) {
            data.putLong(random.nextBoolean() ? random.nextLong() : 0);
        }
        return data.array();
    }

    @Test
    void sumsOfRealsHaveTheSameBitsOnEveryRank() throws MPIException {
        for (int count : new int[] {100, 20_000}) {
            double[] sums = new Random(rank * 7919L).doubles(count).toArray();
            float[] products = {0.5f, rank + 1};
            long before = calls();
            comm.allReduce(sums, count, MPI.DOUBLE, SUM);
            comm.allReduce(products, 2, MPI.FLOAT, MPI.PROD);
            assertThat(calls() - before).isEqualTo(2);
            assertThat(products).containsExactly(0.0625f, 24);
            double[] first = sums.clone();
            comm.bcast(first, count, MPI.DOUBLE, 0);
            assertThat(Arrays.mismatch(sums, first)).isNegative();
        }
    }

    @Test
    void leavesToOthersWhatItWouldDoDifferently() throws MPIException {
        long before = calls();
        double[] most = {rank == 2 ? Double.NaN : rank};
        comm.allReduce(most, 1, MPI.DOUBLE, MPI.MAX);
        assertThat(most[0]).isNaN();
        int[] located = {-rank, rank};
        comm.allReduce(located, 1, MPI.INT2, MPI.MINLOC);
        assertThat(located).containsExactly(-3, 3);
        int[] share = {-1};
        comm.reduceScatter(new int[] {1, 2}, share, new int[] {1, 0, 0, 1}, INT, SUM);
        assertThat(share).containsExactly(rank == 0 ? 4 : rank == 3 ? 8 : -1);
        comm.allReduce(share, 0, INT, SUM);
        assertThat(calls()).isEqualTo(before);
    }

    @Test
    void teamsThatAreMadeAtOnceAndInAnyOrderDoNotMix() throws MPIException {
        List<Intracomm> many = new ArrayList<>();
        for (int i = 0; i < 300; i++) {
            many.add(comm.dup());
        }
        int[][] sums = new int[many.size()][];
        Request[] requests = new Request[many.size()];
        long before = calls();
        for (int turn = 0; turn < many.size(); turn++) {
            int i = rank % 2 == 0 ? turn : many.size() - 1 - turn;
            sums[i] = new int[] {i};
            requests[i] = many.get(i).iAllReduce(sums[i], 1, INT, SUM);
            many.get(i).free();
        }
        Request.waitAll(requests);
        assertThat(calls() - before).isEqualTo(many.size());
        assertThat(ints(sums.length, i -> sums[i][0])).isEqualTo(ints(sums.length, i -> 4 * i));
    }

    /** A new communicator's first call reads its input only once all ranks have come, and by then the arena is closed. */
    @ParameterizedTest
    @EnumSource
    void aRankThatHasLostItsInputFailsAllWhoseResultNeedsIt(Kind kind) throws MPIException {
        for (List<Integer> losers : List.of(List.of(1), List.of(1, 2))) {
            try (Intracomm fresh = comm.dup()) {
                fresh.setErrhandler(MPI.ERRORS_RETURN);
                Arena arena = Arena.ofShared();
                MemorySegment in = arena.allocateFrom(JAVA_INT, input(rank, 5));
                boolean loses = losers.contains(rank);
                int[] out = new int[27];
                int[] later = {1};
                if (!loses) {
                    comm.barrier();
                }
                Request request = kind.start(fresh, in, out, 5);
                Request next = fresh.iAllReduce(later, 1, INT, SUM);
                if (loses) {
                    arena.close();
                    comm.barrier();
                }
                MPIException failure = catchThrowableOfType(MPIException.class, request::waitFor);
                next.waitFor();
                if (loses && (kind != Kind.BCAST || rank == 1)) {
                    assertThat(failure.getErrorClass()).isEqualTo(MPI.ERR_BUFFER);
                } else if (kind == Kind.REDUCE) {
                    assertThat(failure).isNull();
                } else {
                    assertThat(failure).hasMessageContaining("failed on another rank");
                }
                assertThat(out).containsOnly(0);
                assertThat(later).containsExactly(4);
                if (!loses) {
                    arena.close();
                }
            }
        }
    }

    @Test
    void aCallThatIsGivenUpNeverWritesToItsBuffer() throws Exception {
        comm.setErrhandler(MPI.ERRORS_RETURN);
        comm.barrier();
        IntBuffer data = MPI.newIntBuffer(1).put(0, 1);
        if (rank == 0) {
            Request doomed = comm.iAllReduce(data, 1, INT, SUM);
            revoke(comm);
            assertThatThrownBy(doomed::waitFor).hasMessageContaining("revoked");
        }
        MPI.COMM_WORLD.barrier();
        if (rank != 0) {
            comm.allReduce(data, 1, INT, SUM);
        }
        MPI.COMM_WORLD.barrier();
        assertThat(data.get(0)).isEqualTo(rank == 0 ? 1 : 4);
    }

    /** Package mpi has no call for it. */
    private static void revoke(Comm comm) throws ReflectiveOperationException {
        Field handle = Comm.class.getDeclaredField("handle");
        Method enter = Class.forName("mpi.Calls").getDeclaredMethod("enter");
        handle.setAccessible(true);
        enter.setAccessible(true);
        MpiRuntime runtime = (MpiRuntime) enter.invoke(null);
        try {
            ((CommHandle) handle.get(comm)).revoke();
        } finally {
            runtime.exit();
        }
    }
}
