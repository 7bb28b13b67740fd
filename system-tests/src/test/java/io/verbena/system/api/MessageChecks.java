package io.verbena.system.api;

import static io.verbena.system.api.World.assertFails;
import static io.verbena.system.api.World.assertSame;
import static io.verbena.system.api.World.bytes;
import static io.verbena.system.api.World.fresh;
import static io.verbena.system.api.World.ints;
import static io.verbena.system.api.World.isSender;
import static io.verbena.system.api.World.partner;
import static io.verbena.system.api.World.sizes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.verbena.system.harness.EveryTransport;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import mpi.Comm;
import mpi.Datatype;
import mpi.MPI;
import mpi.MPIException;
import mpi.Message;
import mpi.Request;
import mpi.Status;
import mpi.tool.Tool;
import org.junit.jupiter.api.Test;

/** Sends, receives and probes. Ranks work in pairs. */
interface MessageChecks {
    @Test
    default void everyModeDeliversEverySizeAndLeavesTheRestAlone() throws MPIException {
        MPI.attachBuffer(new byte[4 << 20]);
        try (Comm comm = fresh()) {
            int partner = partner(comm);
            for (int size : sizes()) {
                for (int mode = 0; mode < 4; mode++) {
                    byte[] sent = bytes(size, mode);
                    if (isSender(comm)) {
                        switch (mode) {
                            case 0 -> comm.send(sent, size, MPI.BYTE, partner, mode);
                            case 1 -> comm.sSend(sent, size, MPI.BYTE, partner, mode);
                            case 2 -> comm.bSend(sent, size, MPI.BYTE, partner, mode);
                            default ->
                                comm.iSend(sent, size, MPI.BYTE, partner, mode).waitFor();
                        }
                        continue;
                    }
                    byte[] got = bytes(size + 9, -1);
                    byte[] expected = got.clone();
                    System.arraycopy(sent, 0, expected, 0, size);
                    Status status = comm.recv(got, got.length, MPI.BYTE, MPI.ANY_SOURCE, MPI.ANY_TAG);
                    assertThat(List.of(status.getSource(), status.getTag(), status.getCount(MPI.BYTE)))
                            .containsExactly(partner, mode, size);
                    assertSame(expected, got);
                }
            }
        } finally {
            assertThat(MPI.detachBuffer()).hasSize(4 << 20);
        }
    }

    @Test
    default void truncationAtEverySizeWritesNothingPastTheCount() throws MPIException {
        try (Comm comm = fresh()) {
            int partner = partner(comm);
            for (int size : sizes()) {
                for (int count : new int[] {size, size / 3}) {
                    byte[] sent = bytes(size + 1, 1);
                    if (isSender(comm)) {
                        comm.send(sent, sent.length, MPI.BYTE, partner, 0);
                        continue;
                    }
                    byte[] got = new byte[sent.length];
                    assertFails(MPI.ERR_TRUNCATE, () -> comm.recv(got, count, MPI.BYTE, partner, 0));
                    assertSame(new byte[got.length - count], Arrays.copyOfRange(got, count, got.length));
                }
            }
        }
    }

    @Test
    default void everyKindOfBufferWorksInBlockingAndNonBlockingCalls() throws MPIException {
        try (Comm comm = fresh();
                Arena confined = Arena.ofConfined();
                Arena shared = Arena.ofShared()) {
            int partner = partner(comm);
            for (BufferKind kind : BufferKind.values()) {
                for (int count : new int[] {3, 40_000}) {
                    Object out = kind.holding(ints(count, comm.getRank()), confined, shared)
                            .buffer();
                    BufferKind.Made blocking = kind.holding(new int[count], confined, shared);
                    comm.sendRecv(out, count, MPI.INT, partner, 0, blocking.buffer(), count, MPI.INT, partner, 0);
                    BufferKind.Made posted = kind.holding(new int[count], confined, shared);
                    Request.waitAll(new Request[] {
                        comm.iRecv(posted.buffer(), count, MPI.INT, partner, 0),
                        comm.isSend(out, count, MPI.INT, partner, 0)
                    });
                    assertThat(Arrays.mismatch(blocking.contents(), ints(count, partner)))
                            .as("%s", kind)
                            .isEqualTo(-1);
                    assertThat(Arrays.mismatch(posted.contents(), ints(count, partner)))
                            .as("%s", kind)
                            .isEqualTo(-1);
                }
            }
        }
    }

    @Test
    default void booleansTravelWithAndWithoutGaps() throws MPIException {
        try (Comm comm = fresh();
                Datatype everyOther = Datatype.createVector(2, 1, 2, MPI.BOOLEAN)) {
            everyOther.commit();
            boolean[] got = {false, true, true, true};
            Request receive = comm.iRecv(got, 1, everyOther, partner(comm), 0);
            comm.send(new boolean[] {true, false}, 2, MPI.BOOLEAN, partner(comm), 0);
            receive.waitFor();
            assertThat(got).containsExactly(true, true, false, true);
        }
    }

    @Test
    default void aDatatypeMayReachBackFromASliceButNotOutOfWhatWasSliced() throws MPIException {
        try (Comm comm = fresh();
                Datatype backwards = Datatype.createVector(3, 1, -1, MPI.INT)) {
            backwards.commit();
            int partner = partner(comm);
            for (IntBuffer whole : List.of(MPI.newIntBuffer(4), IntBuffer.allocate(4))) {
                Request receive = comm.iRecv(MPI.slice(whole, 2), 1, backwards, partner, 0);
                comm.send(MPI.slice(new int[] {0, 1, 2, 3}, 3), 1, backwards, partner, 0);
                receive.waitFor();
                assertThat(whole.clear()).isEqualTo(IntBuffer.wrap(new int[] {1, 2, 3, 0}));
                assertFails(MPI.ERR_BUFFER, () -> comm.iRecv(whole.slice(2, 1), 1, backwards, partner, 0));
                assertFails(MPI.ERR_BUFFER, () -> comm.iRecv(MPI.slice(whole, 1), 1, backwards, partner, 0));
            }
        }
    }

    @Test
    default void aShortBufferedSendNeedsNoAttachedBuffer() throws MPIException {
        try (Comm comm = fresh()) {
            int[] data = {comm.getRank()};
            comm.bSend(data, 1, MPI.INT, partner(comm), 0);
            comm.recv(data, 1, MPI.INT, partner(comm), 0);
            assertThat(data).containsExactly(partner(comm));
        }
    }

    @Test
    default void sendRecvReplaceRotatesARingAndTalksToItself() throws MPIException {
        try (Comm comm = fresh()) {
            int rank = comm.getRank();
            int left = Math.floorMod(rank - 1, comm.getSize());
            for (int size : new int[] {5, 300_000}) {
                byte[] data = bytes(size, rank);
                comm.sendRecvReplace(data, size, MPI.BYTE, (rank + 1) % comm.getSize(), 0, left, 0);
                comm.sendRecvReplace(data, size, MPI.BYTE, rank, 1, rank, 1);
                assertSame(bytes(size, left), data);
            }
        }
    }

    @Test
    default void shortMessagesDoNotOvertakeLongOnes() throws MPIException {
        try (Comm comm = fresh()) {
            int[] sizes = {200_000, 1, 70_000, 0, 8};
            Request[] sends = new Request[sizes.length];
            for (int i = 0; i < sizes.length; i++) {
                sends[i] = comm.iSend(new byte[sizes[i]], sizes[i], MPI.BYTE, partner(comm), i);
            }
            for (int i = 0; i < sizes.length; i++) {
                assertThat(comm.recv(new byte[sizes[i]], sizes[i], MPI.BYTE, MPI.ANY_SOURCE, MPI.ANY_TAG)
                                .getTag())
                        .isEqualTo(i);
            }
            Request.waitAll(sends);
        }
    }

    @Test
    default void aSynchronousSendWaitsForItsReceiveAndAReadySendFindsIt() throws MPIException {
        try (Comm comm = fresh()) {
            int partner = partner(comm);
            int[] got = new int[1];
            Request posted = comm.iRecv(got, 1, MPI.INT, partner, 1);
            Request send = comm.isSend(new int[] {5}, 1, MPI.INT, partner, 0);
            comm.probe(partner, 0);
            assertThat(send.test()).isFalse();
            comm.rSend(new int[] {7}, 1, MPI.INT, partner, 1);
            posted.waitFor();
            assertThat(got).containsExactly(7);
            comm.recv(got, 1, MPI.INT, partner, 0);
            send.waitFor();
            assertThat(got).containsExactly(5);
        }
    }

    @Test
    default void aMatchedProbeTakesItsMessageOutOfMatching() throws MPIException {
        try (Comm comm = fresh()) {
            int partner = partner(comm);
            for (int size : new int[] {6, 300_000}) {
                Message message = new Message();
                assertThat(message.imProbe(partner, 99, comm)).isNull();
                Request first = comm.iSend(bytes(size, 1), size, MPI.BYTE, partner, size);
                Request second = comm.iSend(bytes(size, 2), size, MPI.BYTE, partner, size);
                assertThat(comm.probe(partner, size).getCount(MPI.SHORT)).isEqualTo(size / 2);
                assertThat(message.mProbe(partner, size, comm).getCount(MPI.BYTE))
                        .isEqualTo(size);
                byte[] got = new byte[size];
                comm.recv(got, size, MPI.BYTE, partner, size);
                assertSame(bytes(size, 2), got);
                assertFails(MPI.ERR_BUFFER, () -> message.mRecv(new byte[1], size, MPI.BYTE));
                message.imRecv(got, size, MPI.BYTE).waitFor();
                assertSame(bytes(size, 1), got);
                assertThat(message.isNull()).isTrue();
                assertThat(comm.iProbe(partner, size)).isNull();
                Request.waitAll(new Request[] {first, second});
            }
        }
    }

    @Test
    default void theNullProcessAnswersAtOnceWithNothing() throws MPIException {
        try (Comm comm = fresh()) {
            int[] data = {4};
            comm.sSend(data, 1, MPI.INT, MPI.PROC_NULL, 0);
            Message message = new Message();
            Status probed = message.mProbe(MPI.PROC_NULL, 0, comm);
            assertThat(message.isNoProc()).isTrue();
            for (Status status : List.of(
                    probed,
                    message.mRecv(data, 1, MPI.INT),
                    comm.probe(MPI.PROC_NULL, 3),
                    comm.recv(data, 1, MPI.INT, MPI.PROC_NULL, 3),
                    comm.iRecv(data, 1, MPI.INT, MPI.PROC_NULL, 3).waitStatus())) {
                assertThat(List.of(status.getSource(), status.getTag(), status.getCount(MPI.INT)))
                        .containsExactly(MPI.PROC_NULL, MPI.ANY_TAG, 0);
            }
            assertThat(data).containsExactly(4);
        }
    }

    @Test
    default void packedPiecesArriveAsOneMessage() throws MPIException {
        try (Comm comm = fresh()) {
            byte[] packed = new byte[comm.packSize(1, MPI.INT) + comm.packSize(2, MPI.DOUBLE)];
            int end = comm.pack(
                    new double[] {1.5, -2},
                    2,
                    MPI.DOUBLE,
                    packed,
                    comm.pack(new int[] {comm.getRank()}, 1, MPI.INT, packed, 0));
            assertFails(MPI.ERR_TRUNCATE, () -> comm.pack(new int[1], 1, MPI.INT, packed, end));
            comm.sendRecvReplace(packed, end, MPI.PACKED, partner(comm), 0, partner(comm), 0);
            int[] rank = new int[1];
            double[] values = new double[2];
            comm.unpack(packed, comm.unpack(packed, 0, rank, 1, MPI.INT), values, 2, MPI.DOUBLE);
            assertThat(rank).containsExactly(partner(comm));
            assertThat(values).containsExactly(1.5, -2);
        }
    }

    @Test
    default void threadsExchangeAndDeriveAtTheSameTime() throws Exception {
        List<Callable<Integer>> workers = new ArrayList<>();
        for (int thread = 0; thread < 3; thread++) {
            int seed = thread;
            Comm parent = fresh();
            workers.add(() -> {
                try (parent;
                        Comm comm = parent.dup()) {
                    for (int round = 0; round < 12; round++) {
                        int size = round % 4 == 0 ? 100_000 : round;
                        byte[] got = new byte[size];
                        comm.sendRecv(
                                bytes(size, seed),
                                size,
                                MPI.BYTE,
                                partner(comm),
                                0,
                                got,
                                size,
                                MPI.BYTE,
                                partner(comm),
                                0);
                        assertSame(bytes(size, seed), got);
                    }
                }
                return seed;
            });
        }
        try (ExecutorService pool = Executors.newCachedThreadPool()) {
            for (Future<Integer> worker : pool.invokeAll(workers)) {
                worker.get();
            }
        }
    }

    @Test
    default void ucxRegistersAReusedBufferOnceOnAnRdmaDevice() throws MPIException {
        assumeTrue(EveryTransport.current().equals("ucx-verbs"), "it needs UCX on an RDMA device");
        int size = 40_000;
        int partner = partner(MPI.COMM_WORLD);
        ByteBuffer buffer = MPI.newByteBuffer(size);
        long misses = Tool.performanceVariable("pml_ucx_rcache_misses").read();
        for (int round = 0; round < 3; round++) {
            MPI.COMM_WORLD.sendRecv(buffer, size, MPI.BYTE, partner, 0, new byte[size], size, MPI.BYTE, partner, 0);
        }
        assertThat(Tool.performanceVariable("pml_ucx_rcache_misses").read()).isEqualTo(misses + 1);
    }
}
