package io.verbena.system.data;

import static io.verbena.system.data.World.assertFails;
import static io.verbena.system.data.World.committed;
import static io.verbena.system.data.World.ints;
import static io.verbena.system.data.World.neighbour;
import static io.verbena.system.data.World.rank;
import static io.verbena.system.data.World.throwing;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static mpi.MPI.INFO_NULL;
import static mpi.MPI.INT;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import mpi.Datatype;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Prequest;
import mpi.Request;
import mpi.Status;
import org.junit.jupiter.api.Test;

/** Partitioned sends and receives. Each rank sends to the next round the ring. */
interface PartitionedChecks {
    @Test
    default void threadsMarkPartitionsThatTheOtherEndDividesDifferently() throws Exception {
        int[][] shapes = {{8, 8, 8}, {12, 5, 600}, {1, 6, 60}, {6, 4, 120_000}, {3, 2, 0}};
        try (Intracomm comm = throwing();
                ExecutorService pool = Executors.newFixedThreadPool(3)) {
            for (int[] shape : shapes) {
                int total = shape[2];
                int each = total / shape[0];
                int[] out = new int[total];
                IntBuffer in = MPI.newIntBuffer(total);
                try (Prequest send = comm.psendInit(out, shape[0], each, INT, neighbour(1), 7, INFO_NULL);
                        Prequest receive =
                                comm.precvInit(in, shape[1], total / shape[1], INT, neighbour(-1), 7, INFO_NULL)) {
                    for (int round = 0; round < 3; round++) {
                        int[] data = ints(total, 10 * round + rank());
                        Prequest.startAll(new Prequest[] {send, receive});
                        List<Callable<Object>> workers = new ArrayList<>();
                        for (int partition = 0; partition < shape[0]; partition++) {
                            int own = partition;
                            workers.add(() -> {
                                System.arraycopy(data, own * each, out, own * each, each);
                                send.pready(own);
                                return own;
                            });
                        }
                        Collections.shuffle(workers, new Random(round));
                        for (Future<Object> worker : pool.invokeAll(workers)) {
                            worker.get();
                        }
                        Status status = receive.waitStatus();
                        send.waitFor();
                        assertThat(List.of(status.getSource(), status.getTag(), status.getCount(INT)))
                                .containsExactly(neighbour(-1), 7, total);
                        assertThat(Arrays.mismatch(World.contents(in), ints(total, 10 * round + neighbour(-1))))
                                .isNegative();
                    }
                }
            }
        }
    }

    @Test
    default void aPartitionArrivesWhenAllThatCoverItAreReadyAndNoSooner() throws MPIException {
        try (Intracomm comm = throwing();
                Arena arena = Arena.ofConfined();
                Datatype spaced = committed(Datatype.createVector(3, 1, 2, INT))) {
            MemorySegment out = arena.allocateFrom(JAVA_INT, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12);
            int[] in = new int[20];
            try (Prequest send = comm.psendInit(out, 6, 2, INT, neighbour(1), 0, INFO_NULL);
                    Prequest receive = comm.precvInit(in, 4, 1, spaced, neighbour(-1), 0, INFO_NULL)) {
                assertThat(receive.parrived(0)).as("while inactive").isTrue();
                receive.start();
                send.start();
                send.preadyList(new int[] {5, 0, 4});
                while (!receive.parrived(3)) {
                    Thread.onSpinWait();
                }
                assertThat(Arrays.copyOfRange(in, 15, 20)).containsExactly(10, 0, 11, 0, 12);
                assertThat(List.of(receive.parrived(0), receive.parrived(2), receive.test(), send.test()))
                        .containsOnly(false);
                comm.barrier();
                out.setAtIndex(JAVA_INT, 2, 33);
                send.preadyRange(1, 3);
                Request.waitAll(new Request[] {send, receive});
                assertThat(in).containsExactly(1, 0, 2, 0, 33, 4, 0, 5, 0, 6, 7, 0, 8, 0, 9, 10, 0, 11, 0, 12);
            }
        }
    }

    @Test
    default void partitionedCallsPairUpInTheOrderOfTheirMakingAndMatchNothingElse() throws MPIException {
        try (Intracomm comm = throwing()) {
            int[] plain = new int[1];
            Request wildcard = comm.iRecv(plain, 1, INT, MPI.ANY_SOURCE, MPI.ANY_TAG);
            int[][] in = new int[3][1];
            Prequest[] sends = new Prequest[3];
            Prequest[] receives = new Prequest[3];
            for (int i = 0; i < 3; i++) {
                sends[i] = comm.psendInit(new int[] {10 + i}, 1, 1, INT, neighbour(1), 5, INFO_NULL);
            }
            sends[0].free();
            for (int i = 2; i > 0; i--) {
                sends[i].start();
                sends[i].pready(0);
            }
            comm.barrier();
            for (int i = 0; i < 3; i++) {
                receives[i] = comm.precvInit(in[i], 1, 1, INT, neighbour(-1), 5, INFO_NULL);
            }
            receives[0].free();
            for (int i = 1; i < 3; i++) {
                receives[i].start();
                Request.waitAll(new Request[] {receives[i], sends[i]});
                receives[i].free();
                sends[i].free();
            }
            assertThat(in).isDeepEqualTo(new int[][] {{0}, {11}, {12}});
            comm.send(new int[] {99}, 1, INT, neighbour(1), 5);
            wildcard.waitFor();
            assertThat(plain[0]).isEqualTo(99);
        }
    }

    @Test
    default void aPartitionedSenderMayRunAheadOfItsReceiver() throws MPIException {
        try (Intracomm comm = throwing();
                Intracomm side = comm.split(rank() % 2, 0);
                Intercomm inter = comm.createIntercomm(side, 0, 1 - rank() % 2, 0)) {
            boolean sending = rank() % 2 == 0;
            boolean[] flags = new boolean[2];
            int partner = side.getRank();
            try (Prequest request = sending
                    ? inter.psendInit(flags, 2, 1, MPI.BOOLEAN, partner, 0, INFO_NULL)
                    : inter.precvInit(flags, 1, 2, MPI.BOOLEAN, partner, 0, INFO_NULL)) {
                for (int round = 0; round < 100; round++) {
                    boolean[] wanted = {round % 2 == 0, round % 3 == 0};
                    request.start();
                    for (int i = 0; sending && i < 2; i++) {
                        int partition = (i + round) % 2;
                        flags[partition] = wanted[partition];
                        request.pready(partition);
                    }
                    request.waitFor();
                    assertThat(flags).isEqualTo(wanted);
                }
            }
        }
    }

    @Test
    default void partitionsGoToOneselfAndToNobody() throws MPIException {
        for (int peer : new int[] {0, MPI.PROC_NULL}) {
            int[] in = new int[2];
            try (Prequest send = MPI.COMM_SELF.psendInit(new int[] {4, 5}, 2, 1, INT, peer, 3, INFO_NULL);
                    Prequest receive = MPI.COMM_SELF.precvInit(in, 2, 1, INT, peer, 3, INFO_NULL)) {
                Prequest.startAll(new Prequest[] {send, receive});
                assertThat(receive.parrived(1)).isEqualTo(peer != 0);
                send.preadyRange(0, 1);
                send.waitFor();
                Status status = receive.waitStatus();
                assertThat(status.getSource()).isEqualTo(peer);
                assertThat(status.getCount(INT)).isEqualTo(peer == 0 ? 2 : 0);
                assertThat(in).isEqualTo(peer == 0 ? new int[] {4, 5} : new int[2]);
            }
        }
    }

    @Test
    default void partitionedCallsReportMistakes() throws MPIException {
        try (Intracomm comm = throwing()) {
            int[] four = {1, 2, 3, 4};
            int next = neighbour(1);
            assertFails(MPI.ERR_ARG, () -> comm.psendInit(four, 0, 1, INT, next, 0, INFO_NULL));
            assertFails(MPI.ERR_BUFFER, () -> comm.psendInit(four, 5, 1, INT, next, 0, INFO_NULL));
            assertFails(MPI.ERR_COUNT, () -> comm.psendInit(four, 4, 1L << 62, INT, next, 0, INFO_NULL));
            assertFails(MPI.ERR_RANK, () -> comm.precvInit(four, 4, 1, INT, MPI.ANY_SOURCE, 0, INFO_NULL));
            assertFails(MPI.ERR_TAG, () -> comm.precvInit(four, 4, 1, INT, next, MPI.ANY_TAG, INFO_NULL));
            for (int room : new int[] {4, 3, 5}) {
                int[] in = new int[5];
                try (Prequest send = comm.psendInit(four, 4, 1, INT, next, 0, INFO_NULL);
                        Prequest receive = comm.precvInit(in, 1, room, INT, neighbour(-1), 0, INFO_NULL)) {
                    assertFails(MPI.ERR_REQUEST, () -> send.pready(0));
                    Prequest.startAll(new Prequest[] {send, receive});
                    assertFails(MPI.ERR_REQUEST, () -> receive.pready(0));
                    assertFails(MPI.ERR_REQUEST, () -> send.parrived(0));
                    assertFails(MPI.ERR_ARG, () -> receive.parrived(1));
                    send.pready(3);
                    assertFails(MPI.ERR_ARG, () -> send.pready(4));
                    assertFails(MPI.ERR_ARG, () -> send.preadyRange(2, 3));
                    assertFails(MPI.ERR_ARG, () -> send.preadyRange(2, 1));
                    assertFails(MPI.ERR_ARG, () -> send.preadyList(new int[] {0, 1, 0}));
                    send.preadyRange(0, 2);
                    if (room == 4) {
                        Request.waitAll(new Request[] {send, receive});
                        assertThat(in).containsExactly(1, 2, 3, 4, 0);
                    } else {
                        int errorClass = room < 4 ? MPI.ERR_TRUNCATE : MPI.ERR_COUNT;
                        assertFails(errorClass, send::waitFor);
                        assertThat(assertFails(errorClass, receive::waitFor)).hasMessageContaining("has 16 bytes");
                        assertThat(in).containsOnly(0);
                    }
                }
            }
        }
    }
}
