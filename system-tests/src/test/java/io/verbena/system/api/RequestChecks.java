package io.verbena.system.api;

import static io.verbena.system.api.World.assertFails;
import static io.verbena.system.api.World.assertSame;
import static io.verbena.system.api.World.bytes;
import static io.verbena.system.api.World.fresh;
import static io.verbena.system.api.World.partner;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import mpi.Comm;
import mpi.GeneralizedRequest;
import mpi.MPI;
import mpi.MPIException;
import mpi.Prequest;
import mpi.Request;
import mpi.Status;
import org.junit.jupiter.api.Test;

/** Waits, tests, cancels, and the other ways that a request ends. Ranks work in pairs. */
interface RequestChecks {
    @Test
    default void nullRequestsCountAsCompleteAndArePassedOver() throws MPIException {
        Request[] none = {MPI.REQUEST_NULL, MPI.REQUEST_NULL};
        Status empty = MPI.REQUEST_NULL.waitStatus();
        assertThat(List.of(empty.getSource(), empty.getTag(), empty.getCount(MPI.INT)))
                .containsExactly(MPI.ANY_SOURCE, MPI.ANY_TAG, 0);
        assertThat(MPI.REQUEST_NULL.test() && Request.testAll(none)).isTrue();
        assertThat(List.of(
                        Request.waitAny(none),
                        Request.testAny(none),
                        Request.testAnyStatus(none).getIndex()))
                .containsOnly(MPI.UNDEFINED);
        assertThat(Request.waitSome(none)).isNull();
        assertThat(Request.testSome(none)).isNull();
        assertThat(Request.waitSomeStatus(none)).isNull();
        MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
        assertFails(MPI.ERR_REQUEST, () -> Request.waitAll(new Request[1]));
    }

    @Test
    default void callsOnArraysCompleteOnlyWhatIsDone() throws MPIException {
        try (Comm comm = fresh()) {
            int self = comm.getRank();
            Request[] receives = new Request[4];
            for (int tag = 0; tag < receives.length; tag++) {
                receives[tag] = comm.iRecv(new int[1], 1, MPI.INT, self, tag);
            }
            assertThat(Request.testAny(receives)).isEqualTo(MPI.UNDEFINED);
            assertThat(Request.testAnyStatus(receives)).isNull();
            assertThat(Request.testSome(receives)).isEmpty();
            assertThat(receives[0].testStatus()).isNull();
            assertThat(receives[0].getStatus()).isNull();

            comm.sSend(new int[1], 1, MPI.INT, self, 2);
            assertThat(Request.testAllStatus(receives)).isNull();
            assertThat(receives[2].isNull()).isFalse();
            Status any = Request.waitAnyStatus(receives);
            assertThat(List.of(any.getIndex(), any.getTag())).containsOnly(2);
            assertThat(receives[2].isNull()).isTrue();

            comm.sSend(new int[1], 1, MPI.INT, self, 3);
            assertThat(Request.waitSome(receives)).containsExactly(3);
            comm.send(new int[1], 1, MPI.INT, self, 1);
            comm.send(new int[1], 1, MPI.INT, self, 0);
            assertThat(Request.waitAllStatus(receives))
                    .extracting(Status::getTag)
                    .containsExactly(0, 1, MPI.ANY_TAG, MPI.ANY_TAG);
        }
    }

    @Test
    default void getStatusDeliversTheDataButLeavesTheRequestActive() throws MPIException {
        try (Comm comm = fresh()) {
            boolean[] got = new boolean[1];
            Request receive = comm.iRecv(got, 1, MPI.BOOLEAN, partner(comm), 8);
            comm.send(new boolean[] {true}, 1, MPI.BOOLEAN, partner(comm), 8);
            while (receive.getStatus() == null) {
                Thread.onSpinWait();
            }
            assertThat(got).containsExactly(true);
            assertThat(receive.waitStatus().getTag()).isEqualTo(8);
        }
    }

    @Test
    default void oneFailureAmongManyCompletesTheRest() throws MPIException {
        try (Comm comm = fresh()) {
            Request[] receives = {
                comm.iRecv(new int[1], 1, MPI.INT, partner(comm), 0),
                comm.iRecv(new int[2], 2, MPI.INT, partner(comm), 0)
            };
            comm.send(new int[2], 2, MPI.INT, partner(comm), 0);
            comm.send(new int[2], 2, MPI.INT, partner(comm), 0);
            assertThat(assertFails(MPI.ERR_IN_STATUS, () -> Request.waitAllStatus(receives))
                            .getStatuses())
                    .extracting(Status::getError)
                    .containsExactly(MPI.ERR_TRUNCATE, MPI.SUCCESS);
            assertThat(receives).allMatch(Request::isNull);
        }
    }

    @Test
    default void persistentRequestsSendWhatTheBufferHoldsAtEachStart() throws MPIException {
        try (Comm comm = fresh();
                Arena arena = Arena.ofConfined()) {
            int[] out = new int[1];
            MemorySegment in = arena.allocate(JAVA_INT);
            Prequest[] both = {
                comm.recvInit(in, 1, MPI.INT, partner(comm), 0), comm.sSendInit(out, 1, MPI.INT, partner(comm), 0)
            };
            assertThat(Request.waitAny(both)).isEqualTo(MPI.UNDEFINED);
            for (int round = 1; round <= 3; round++) {
                out[0] = round;
                Prequest.startAll(both);
                assertFails(MPI.ERR_REQUEST, both[0]::start);
                Request.waitAll(both);
                assertThat(in.get(JAVA_INT, 0)).isEqualTo(round);
            }
            assertThat(both).noneMatch(Request::isNull);
            both[0].free();
            assertThat(both[0].isNull()).isTrue();
            assertFails(MPI.ERR_REQUEST, both[0]::start);
        }
    }

    @Test
    default void aCancelledReceiveMatchesNothing() throws MPIException {
        try (Comm comm = fresh()) {
            int[] untouched = {9};
            Request receive = comm.iRecv(untouched, 1, MPI.INT, comm.getRank(), 0);
            receive.cancel();
            assertThat(receive.waitStatus().isCancelled()).isTrue();
            Status next = comm.sendRecvReplace(new int[] {1}, 1, MPI.INT, comm.getRank(), 0, comm.getRank(), 0);
            assertThat(next.isCancelled()).isFalse();
            assertThat(untouched).containsExactly(9);
        }
    }

    @Test
    default void aBufferThatOnlyAPendingSendRefersToIsNotCollected() throws MPIException {
        try (Comm comm = fresh()) {
            int size = 1 << 20;
            Request kept = comm.iSend(MPI.newByteBuffer(size).put(bytes(size, 0)), size, MPI.BYTE, partner(comm), 0);
            comm.iSend(MPI.newByteBuffer(size).put(bytes(size, 1)), size, MPI.BYTE, partner(comm), 1)
                    .free();
            System.gc();
            for (int i = 0; i < 4; i++) {
                MPI.newByteBuffer(size).put(bytes(size, 2));
            }
            comm.barrier();
            for (int tag = 0; tag < 2; tag++) {
                byte[] got = new byte[size];
                comm.recv(got, size, MPI.BYTE, partner(comm), tag);
                assertSame(bytes(size, tag), got);
            }
            kept.waitFor();
            comm.barrier();
        }
    }

    @Test
    default void closingAnArenaUnderAReceiveIsAnError() throws MPIException {
        try (Comm comm = fresh()) {
            for (int size : new int[] {8, 300_000}) {
                for (Arena arena : List.of(Arena.ofConfined(), Arena.ofShared())) {
                    Request receive = comm.iRecv(arena.allocate(size), size, MPI.BYTE, partner(comm), 0);
                    arena.close();
                    comm.barrier();
                    comm.send(new byte[size], size, MPI.BYTE, partner(comm), 0);
                    assertFails(MPI.ERR_BUFFER, receive::waitFor);
                }
            }
        }
    }

    @Test
    default void futuresCompleteWithoutAWaitAndTheirStagesMayCallMpi() throws Exception {
        try (Comm comm = fresh()) {
            int partner = partner(comm);
            int[] first = new int[1];
            int[] second = new int[1];
            CompletableFuture<Status> chain = comm.iRecv(first, 1, MPI.INT, partner, 0)
                    .toFuture()
                    .thenCompose(status -> {
                        try {
                            comm.send(new int[] {first[0] + 1}, 1, MPI.INT, status.getSource(), 1);
                            return comm.iRecv(second, 1, MPI.INT, partner, 1).toFuture();
                        } catch (MPIException e) {
                            return CompletableFuture.failedFuture(e);
                        }
                    });
            CompletableFuture<Status> truncated =
                    comm.iRecv(null, 0, MPI.INT, partner, 2).toFuture();
            comm.send(new int[] {41}, 1, MPI.INT, partner, 0);
            comm.send(new int[1], 1, MPI.INT, partner, 2);
            assertThat(chain.get().getTag()).isEqualTo(1);
            assertThat(second).containsExactly(42);
            assertFails(MPI.ERR_TRUNCATE, () -> {
                throw catchThrowable(truncated::get).getCause();
            });
            assertThat(comm.iRecv(first, 1, MPI.INT, partner, 3).toFuture().cancel(false))
                    .isTrue();
        }
    }

    @Test
    default void aGeneralizedRequestIsDoneWhenAnotherThreadSaysSo() throws Exception {
        List<String> calls = new ArrayList<>();
        GeneralizedRequest request = new GeneralizedRequest(new GeneralizedRequest.Callbacks() {
            @Override
            public void query(Status status) throws MPIException {
                calls.add("query");
                status.setElements(MPI.INT, 3);
            }

            @Override
            public void free() {
                calls.add("free");
            }

            @Override
            public void cancel(boolean done) {
                calls.add("cancel " + done);
            }
        });
        assertThat(request.test()).isFalse();
        request.cancel();
        FutureTask<Boolean> worker = new FutureTask<>(() -> {
            request.markDone();
            return MPI.isThreadMain();
        });
        new Thread(worker).start();
        assertThat(Request.waitAnyStatus(new Request[] {request}).getCount(MPI.BYTE))
                .isEqualTo(12);
        assertThat(worker.get()).isFalse();
        assertThat(calls).containsExactly("cancel false", "query", "free");
    }

    @Test
    default void aGeneralizedRequestReportsItsFailureToAWaitThatWantsNoStatus() throws MPIException {
        MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
        GeneralizedRequest.Callbacks failing = _ -> {
            throw new MPIException("the work failed");
        };
        GeneralizedRequest awaited = new GeneralizedRequest(failing);
        awaited.markDone();
        assertThat(assertFails(MPI.ERR_OTHER, awaited::waitFor)).hasMessageContaining("the work failed");
        assertThat(awaited.isNull()).isTrue();

        GeneralizedRequest neverQueried = new GeneralizedRequest(failing);
        neverQueried.free();
        neverQueried.markDone();
    }
}
