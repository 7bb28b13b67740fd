package io.verbena.system.api;

import static io.verbena.system.api.World.assertSame;
import static io.verbena.system.api.World.bytes;
import static io.verbena.system.api.World.fresh;
import static io.verbena.system.api.World.isSender;
import static io.verbena.system.api.World.partner;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import mpi.Comm;
import mpi.Datatype;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.Request;
import org.junit.jupiter.api.Test;

/** What Java adds to MPI: virtual threads, interrupts, exceptions in callbacks, arenas and the collector. */
interface JvmChecks {
    @Test
    default void moreVirtualThreadsThanCarriersMayWait() throws Exception {
        int threads = 24;
        try (Comm comm = fresh();
                ExecutorService pool = Executors.newVirtualThreadPerTaskExecutor()) {
            List<Future<Integer>> heard = new ArrayList<>();
            for (int i = 0; i < threads; i++) {
                int tag = i;
                heard.add(pool.submit(() -> {
                    int[] value = new int[1];
                    comm.recv(value, 1, MPI.INT, partner(comm), tag);
                    return value[0];
                }));
            }
            pool.submit(() -> {
                        for (int tag = threads - 1; tag >= 0; tag--) {
                            comm.sSend(new int[] {7 * tag}, 1, MPI.INT, partner(comm), tag);
                        }
                        return null;
                    })
                    .get();
            for (int tag = 0; tag < threads; tag++) {
                assertThat(heard.get(tag).get()).isEqualTo(7 * tag);
            }
        }
    }

    @Test
    default void anInterruptEndsNoMatchedReceiveOrCollectiveAndStaysSet() throws MPIException {
        int size = 300_000;
        Thread.currentThread().interrupt();
        try (Comm comm = fresh()) {
            byte[] message = bytes(size, comm.getRank());
            comm.sendRecvReplace(message, size, MPI.BYTE, partner(comm), 0, partner(comm), 0);
            assertSame(bytes(size, partner(comm)), message);
            comm.bcast(message, size, MPI.BYTE, 0);
            assertSame(bytes(size, 1), message);
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
    }

    @Test
    default void anOperationThatThrowsFailsItsCallAndNoLaterOne() throws MPIException {
        IllegalStateException thrown = new IllegalStateException("no such sum");
        try (Comm comm = fresh();
                Op broken = Op.ofInts(
                        (_, _) -> {
                            throw thrown;
                        },
                        true);
                Op asking = Op.of(
                        (in, inOut, count, type) -> {
                            for (int at = 0; at < count * type.getSizeInBytes(); at += Integer.BYTES) {
                                inOut.putInt(at, in.getInt(at) + inOut.getInt(at) + MPI.COMM_SELF.getRank());
                            }
                        },
                        true)) {
            Throwable failure = catchThrowable(() -> comm.allReduce(new int[1], 1, MPI.INT, broken));
            // A rank that does not apply the operation has no result either.
            assertThat(failure).isInstanceOf(MPIException.class);
            if (failure.getCause() != null) {
                assertThat(failure).hasRootCause(thrown);
            } else {
                assertThat(failure).hasMessageContaining("failed on another rank");
            }
            int[] failures = {failure.getCause() == null ? 0 : 1, 1};
            comm.allReduce(failures, 2, MPI.INT, asking);
            assertThat(failures[0]).isPositive();
            assertThat(failures[1]).isEqualTo(comm.getSize());
        }
    }

    @Test
    default void handlesMayBeFreedUnderTheirRequests() throws MPIException {
        int count = 50_000;
        Comm comm = fresh();
        Datatype evens = Datatype.createVector(count, 1, 2, MPI.INT);
        evens.commit();
        int[] sent = World.ints(2 * count, 3);
        int[] got = new int[2 * count];
        int[] total = {1};
        Op plus = Op.ofInts(Integer::sum, true);
        Request[] requests = {
            comm.iRecv(got, 1, evens, partner(comm), 0),
            comm.iSend(sent, 1, evens, partner(comm), 0),
            comm.iAllReduce(total, 1, MPI.INT, plus)
        };
        evens.free();
        plus.free();
        comm.free();
        Request.waitAll(requests);
        for (int i = 1; i < sent.length; i += 2) {
            sent[i] = 0;
        }
        assertThat(Arrays.mismatch(sent, got)).isEqualTo(-1);
        assertThat(total).containsExactly(MPI.COMM_WORLD.getSize());
    }

    @Test
    default void buffersThatOnlyAReceiveOrACollectiveRefersToAreNotCollected() throws MPIException {
        int size = 1 << 20;
        try (Comm comm = fresh()) {
            Request receive = comm.iRecv(MPI.newByteBuffer(size), size, MPI.BYTE, partner(comm), 0);
            byte[] copy = new byte[size];
            Request broadcast = comm.getRank() == 0
                    ? comm.iBcast(MPI.newByteBuffer(size).put(bytes(size, 5)), size, MPI.BYTE, 0)
                    : MPI.REQUEST_NULL;
            System.gc();
            // These would take the place of any that had been freed.
            List<java.nio.ByteBuffer> later = List.of(MPI.newByteBuffer(size), MPI.newByteBuffer(size));
            comm.sendRecv(null, 0, MPI.BYTE, partner(comm), 1, null, 0, MPI.BYTE, partner(comm), 1);
            comm.send(bytes(size, 6), size, MPI.BYTE, partner(comm), 0);
            if (comm.getRank() != 0) {
                comm.iBcast(copy, size, MPI.BYTE, 0).waitFor();
                assertSame(bytes(size, 5), copy);
            }
            Request.waitAll(new Request[] {receive, broadcast});
            assertThat(later).allMatch(java.nio.ByteBuffer.allocate(size)::equals);
        }
    }

    @Test
    default void closingAnArenaUnderASendLosesTheMessageOrNothing() throws MPIException {
        int size = 2 << 20;
        try (Comm comm = fresh()) {
            Request send = MPI.REQUEST_NULL;
            if (isSender(comm)) {
                try (Arena arena = Arena.ofShared()) {
                    MemorySegment message = arena.allocate(size).copyFrom(MemorySegment.ofArray(bytes(size, 0)));
                    send = comm.iSend(message, size, MPI.BYTE, partner(comm), 0);
                }
            }
            comm.barrier();
            byte[] got = new byte[size];
            Request own = isSender(comm) ? send : comm.iRecv(got, size, MPI.BYTE, partner(comm), 0);
            Throwable failure = catchThrowable(own::waitFor);
            if (failure != null) {
                assertThat(failure).isInstanceOf(MPIException.class).hasMessageContaining("arena");
            } else if (!isSender(comm)) {
                assertSame(bytes(size, 0), got);
            }
        }
    }
}
