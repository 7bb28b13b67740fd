package io.verbena.system.data;

import static io.verbena.system.data.World.SIZE;
import static io.verbena.system.data.World.rank;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import org.junit.jupiter.api.Test;

/** Counts that are zero at one end only. */
interface StrayChecks {
    @Test
    default void aBlockThatNobodyExpectsIsAnErrorAndReachesNoLaterCall() throws MPIException {
        for (int count : new int[] {1, 100_000}) {
            try (Intracomm comm = MPI.COMM_WORLD.dup()) {
                int errors = 0;
                for (int call = 0; call < 600; call++) {
                    int[] sends = new int[SIZE];
                    int[] receives = new int[SIZE];
                    sends[1] = rank() != 0 ? 0 : call == 0 ? count : 1;
                    receives[0] = rank() == 1 && call > 0 ? 1 : 0;
                    int[] sent = new int[call == 0 ? count : 1];
                    sent[0] = call;
                    int[] got = {call};
                    try {
                        comm.allToAllv(sent, sends, new int[SIZE], MPI.INT, got, receives, new int[SIZE], MPI.INT);
                    } catch (MPIException e) {
                        assertThat(e.getErrorClass()).isEqualTo(MPI.ERR_TRUNCATE);
                        errors++;
                    }
                    assertThat(got).containsExactly(call);
                }
                assertThat(errors).isEqualTo(rank() == 1 ? 1 : 0);
            }
        }
    }

    @Test
    default void aReductionOfUnequalCountsNeverSucceedsWithMissingValues() throws MPIException {
        try (Intracomm comm = MPI.COMM_WORLD.dup()) {
            int[] data = {1, 1};
            int count = rank() == 0 ? 1 : 2;
            MPIException failure =
                    catchThrowableOfType(MPIException.class, () -> comm.scan(data, count, MPI.INT, MPI.SUM));
            if (rank() != 0) {
                assertThat(failure).isNotNull();
            }
        }
    }

    @Test
    default void aRankThatRunsAheadOfTheOthersSendsNoStrays() throws MPIException {
        try (Intracomm comm = MPI.COMM_WORLD.dup()) {
            if (rank() != 0) {
                comm.recv(null, 0, MPI.BYTE, 0, 0);
            }
            for (int call = 0; call < 2000; call++) {
                int[] sends = new int[SIZE];
                int[] receives = new int[SIZE];
                sends[1] = rank() == 0 && call % 300 == 299 ? 1 : 0;
                receives[0] = rank() == 1 && call % 300 == 299 ? 1 : 0;
                int[] got = {-1};
                comm.allToAllv(new int[] {call}, sends, new int[SIZE], MPI.INT, got, receives, new int[SIZE], MPI.INT);
                assertThat(got).containsExactly(receives[0] == 1 ? call : -1);
            }
            for (int other = 1; rank() == 0 && other < SIZE; other++) {
                comm.send(null, 0, MPI.BYTE, other, 0);
            }
        }
    }

    @Test
    default void callsThatEveryRankHasRefusedLeaveTheCommunicatorInOrder() throws MPIException {
        try (Intracomm comm = MPI.COMM_WORLD.dup()) {
            for (int call = 0; call < 100; call++) {
                for (int refused = 0; refused < call % 3; refused++) {
                    World.assertFails(MPI.ERR_TYPE, () -> comm.allReduce(new float[1], 1, MPI.INT, MPI.SUM));
                    World.assertFails(MPI.ERR_ARG, () -> comm.split(-5, 0));
                }
                int[] sum = {call};
                if (call % 2 == 0) {
                    comm.allReduce(sum, 1, MPI.INT, MPI.SUM);
                } else {
                    comm.iAllReduce(sum, 1L, MPI.INT, MPI.SUM).waitFor();
                }
                assertThat(sum).containsExactly(SIZE * call);
            }
        }
    }
}
