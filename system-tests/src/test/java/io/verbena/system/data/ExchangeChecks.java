package io.verbena.system.data;

import static io.verbena.system.data.World.assertFails;
import static io.verbena.system.data.World.ints;
import static io.verbena.system.data.World.neighbour;
import static io.verbena.system.data.World.rank;
import static io.verbena.system.data.World.throwing;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static mpi.MPI.INT;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import mpi.Info;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.Status;
import org.junit.jupiter.api.Test;

/** Exchanges and duplicates that do not block, and the queries that complete no request. */
interface ExchangeChecks {
    @Test
    default void aRingOfStartedExchangesShiftsItsData() throws MPIException {
        try (Intracomm comm = throwing();
                Arena arena = Arena.ofConfined()) {
            for (int count : new int[] {0, 3, 100_000}) {
                int[] in = new int[count + 1];
                MemorySegment both = arena.allocateFrom(JAVA_INT, ints(count, rank()));
                Status[] statuses = Request.waitAllStatus(new Request[] {
                    comm.iSendRecv(
                            ints(count, rank()), count, INT, neighbour(1), 1, in, count + 1, INT, MPI.ANY_SOURCE, 1),
                    comm.iSendRecvReplace(both, count, INT, neighbour(-1), 2, neighbour(1), 2)
                });
                assertThat(List.of(statuses[0].getSource(), statuses[0].getCount(INT), statuses[1].getTag()))
                        .containsExactly(neighbour(-1), count, 2);
                assertThat(Arrays.mismatch(in, ints(count, neighbour(-1)))).isEqualTo(count);
                assertThat(Arrays.mismatch(both.toArray(JAVA_INT), ints(count, neighbour(1))))
                        .isNegative();
            }
        }
    }

    @Test
    default void aStartedExchangeWaitsForBothHalvesAndReportsTheirErrors() throws MPIException {
        try (Intracomm comm = throwing()) {
            int[] big = ints(100_000, 1);
            int[] in = new int[big.length];
            int to = neighbour(1);
            int from = neighbour(-1);
            assertFails(MPI.ERR_BUFFER, () -> comm.iSendRecv(big, 1, INT, to, 0, new int[1], 2, INT, from, 0));
            Request sendOnly = comm.iSendRecv(big, big.length, INT, to, 0, null, 0, INT, MPI.PROC_NULL, 0);
            Request withdrawn = comm.iSendRecv(big, big.length, INT, to, 1, new int[1], 1, INT, from, 9);
            withdrawn.cancel();
            assertThat(Request.testAny(new Request[] {sendOnly, withdrawn})).isEqualTo(MPI.UNDEFINED);
            comm.barrier();
            for (int tag = 0; tag < 2; tag++) {
                assertThat(comm.recv(in, in.length, INT, from, tag).getCount(INT))
                        .isEqualTo(big.length);
            }
            assertThat(sendOnly.waitStatus().getSource()).isEqualTo(MPI.PROC_NULL);
            assertThat(withdrawn.waitStatus().isCancelled()).isTrue();
            assertFails(MPI.ERR_TRUNCATE, comm.iSendRecv(big, big.length, INT, to, 2, in, 5, INT, from, 2)::waitFor);
        }
    }

    @Test
    default void aStartedDuplicateTakesItsHintsAtOnce() throws MPIException {
        try (Info hints = new Info()) {
            hints.set("purpose", "halo");
            try (Intracomm copy = MPI.COMM_WORLD.iDupWithInfo(hints)) {
                hints.set("purpose", "other");
                copy.getRequest().waitFor();
                assertThat(copy.getInfo().get("purpose")).isEqualTo("halo");
            }
        }
    }

    @Test
    default void queriesOfArraysLeaveTheRequestsActive() throws MPIException {
        try (Intracomm comm = throwing()) {
            boolean[] flag = new boolean[1];
            Request[] requests = {
                MPI.REQUEST_NULL, comm.iRecv(new int[1], 1, INT, rank(), 1), comm.iRecv(flag, 1, MPI.BOOLEAN, rank(), 2)
            };
            assertThat(Request.getStatusAny(requests)).isNull();
            assertThat(Request.getStatusSome(requests)).isEmpty();
            comm.send(new boolean[] {true}, 1, MPI.BOOLEAN, rank(), 2);
            while (Request.getStatusAny(requests) == null) {
                Thread.onSpinWait();
            }
            assertThat(flag[0]).isTrue();
            assertThat(Request.getStatusAny(requests).getIndex()).isEqualTo(2);
            assertThat(Request.getStatusSome(requests))
                    .extracting(Status::getIndex)
                    .containsExactly(2);
            assertThat(Request.getStatusAll(requests)).isNull();
            comm.send(new int[2], 2, INT, rank(), 1);
            while (Request.getStatusAll(requests) == null) {
                Thread.onSpinWait();
            }
            Status[] all = Request.getStatusAll(requests);
            assertThat(all).extracting(Status::getTag).containsExactly(MPI.ANY_TAG, 1, 2);
            assertThat(all).extracting(Status::getError).containsExactly(MPI.SUCCESS, MPI.ERR_TRUNCATE, MPI.SUCCESS);
            assertFails(MPI.ERR_TRUNCATE, () -> Request.waitAll(requests));
            assertThat(Request.getStatusAny(requests).getIndex()).isEqualTo(MPI.UNDEFINED);
            assertThat(Request.getStatusSome(requests)).isNull();
            all[0].setError(MPI.ERR_OTHER);
            assertThat(all[0].getError()).isEqualTo(MPI.ERR_OTHER);
        }
    }
}
