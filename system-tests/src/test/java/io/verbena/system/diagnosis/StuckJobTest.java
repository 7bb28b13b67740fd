package io.verbena.system.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.system.harness.Command;
import io.verbena.system.harness.Running;
import io.verbena.system.harness.Testbed;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StuckJobTest {
    @ParameterizedTest
    @ValueSource(strings = {"ob1", "ucx"})
    void aSignalShowsADeadlockAndTheJobGoesOn(String pml) {
        Testbed.requirePrograms(pml.equals("ucx") ? "ucx_info" : "bash");
        try (Running job = Command.mpirun("-np", "3", "--mca", "pml", pml, "--mca", "mpi_inquiry_timeout", "60")
                .with("--mca", "mpi_deadlock_delay_ms", "-1")
                .java(Troubled.class, "ring")
                .start()) {
            job.awaitLines(3, "ready");
            job.signal("URG");
            job.until("a report", () -> job.err().contains("cycle"));
            assertThat(job.err())
                    .contains("ranks 0-2 on ")
                    .containsPattern("in recv at Troubled.receiveFirst\\(Troubled.java:\\d+\\)")
                    .contains("waiting for a message from ranks 1, 2, 0 in turn, tag 7, on MPI_COMM_WORLD")
                    .contains("unmatched: a message from ranks 2, 0, 1 in turn, tag 9, on MPI_COMM_WORLD, 12 bytes")
                    .contains("A cycle of waits: rank 0 -> rank 1 -> rank 2 -> rank 0.");
            assertThat(job.handle().isAlive()).isTrue();
            job.signal("TERM");
            assertThat(job.await().status()).isEqualTo(143);
        }
    }

    @Test
    void ranksThatSpinOrComputeAreFoundToo() {
        try (Running job = Command.mpirun("-np", "4", "--mca", "mpi_inquiry_timeout", "60")
                .java(Troubled.class, "various")
                .start()) {
            job.awaitLines(4, "ready");
            job.signal("URG");
            job.until("a report", () -> job.err().contains("rank 3 on"));
            assertThat(job.err())
                    .contains("in barrier at Troubled.various(", "waiting for collective call 1 on solver")
                    .contains("in test at Troubled.spin(", "waiting for a message from rank 0, tag 5, on solver")
                    .contains("outside MPI, at Troubled.compute(Troubled.java:")
                    .contains("in probe at ", "a message from any rank, any tag, on MPI_COMM_WORLD")
                    .contains("Collective call 1 of rank 0 has not been made by ranks 1-3.")
                    .contains("A cycle of waits: rank 0 -> rank 1 -> rank 0.");
        }
    }

    @Test
    void aDeadlockNamesPersistentPartitionedAndBufferedWaits() {
        Command.mpirun("-np", "5", "--mca", "mpi_deadlock_delay_ms", "250")
                .java(Troubled.class, "persistent")
                .run()
                .assertFailed(
                        1,
                        "the job is deadlocked",
                        "waiting for collective call 13 on the persistent allreduce of MPI_COMM_WORLD",
                        "waiting for partitions from rank 2, tag 6, on MPI_COMM_WORLD",
                        "tag 6, on MPI_COMM_WORLD, not all of whose partitions have been marked ready",
                        "waiting for a partitioned send to rank 1, tag 7, on MPI_COMM_WORLD",
                        "waiting for a send to rank 0, tag 8, on MPI_COMM_WORLD");
    }

    @Test
    void theTimeLimitSaysWhereRanksAre() {
        Command.mpirun("--timeout", "3", "-np", "1", "true", ":", "-np", "2", "sleep", "600")
                .run()
                .assertFailed(
                        110, "time limit of 3 s", "rank 0 on", "has exited", "ranks 1-2 on", "has not called Init");
    }
}
