package io.verbena.system.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.system.harness.Command;
import io.verbena.system.harness.Result;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckingModeTest {
    @ParameterizedTest
    @CsvSource({
        "root, bcast of 8 bytes with root 0, bcast of 8 bytes with root 1",
        "size, allreduce by SUM of 8 bytes of MPI.INT, allreduce by SUM of 12 bytes of MPI.INT",
        "type, allreduce by SUM of 8 bytes of MPI.DOUBLE, allreduce by SUM of 8 bytes of MPI.LONG",
        "operation, non-blocking allreduce by SUM of 4 bytes of MPI.INT, non-blocking allreduce by MAX of 4 bytes of MPI.INT",
        "skip, barrier, Finalize"
    })
    void ranksThatDisagreeEndTheJob(String fault, String first, String second) {
        Command.mpirun("-np", "2", "--check")
                .java(Troubled.class, fault)
                .run()
                .assertFailed(
                        1,
                        "ranks disagree on collective call 1 on MPI_COMM_WORLD",
                        "Rank 0 calls " + first + " at Troubled.",
                        "Rank 1 calls " + second + " at Troubled.");
    }

    @Test
    void whatIsLeftAtFinalizeIsNamed() {
        Result result = Command.mpirun("-np", "2", "--check")
                .java(Troubled.class, "leftovers")
                .run();
        assertThat(result.status()).isZero();
        assertThat(result.err())
                .containsPattern(
                        "pending: a request of iRecv at Troubled.leftovers\\(Troubled.java:\\d+\\): a message from rank 1, tag 4")
                .contains("unmatched: a message from rank 1, tag 5, on MPI_COMM_WORLD, 8 bytes")
                .doesNotContain("iSend");
    }

    @Test
    void aCorrectProgramHearsNothing() {
        Command.mpirun("-np", "4", "--check")
                .java(Troubled.class, "collectives")
                .run()
                .assertHealthy();
    }
}
