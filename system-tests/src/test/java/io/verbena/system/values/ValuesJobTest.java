package io.verbena.system.values;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.system.harness.Command;
import io.verbena.system.harness.Result;
import io.verbena.system.harness.UcxBed;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ValuesJobTest {
    private static Command on(String pml) {
        if (pml.equals("ucx")) {
            UcxBed.requireSystem();
        }
        return Command.mpirun("--mca", "pml", pml).env("UCX_TLS", "sm,self");
    }

    private static String[] rank(String heap, String scene) {
        return new String[] {
            "-np",
            "1",
            "java",
            "-Xmx" + heap,
            "-cp",
            System.getProperty("java.class.path"),
            Scenes.class.getName(),
            scene
        };
    }

    @Test
    void aDeadlockNamesTheCallsAndTheValueThatPlainMpiCannotReceive() {
        Command.mpirun("-np", "3", "--mca", "mpi_deadlock_delay_ms", "250")
                .java(Scenes.class, "deadlock")
                .run()
                .assertFailed(
                        1,
                        "the job is deadlocked",
                        "in receiveInt at Scenes.deadlock(",
                        "waiting for a value from rank 1, tag 5, on MPI_COMM_WORLD",
                        "in gather at Scenes.deadlock(",
                        "waiting for a collective's value from rank 0, on MPI_COMM_WORLD",
                        "unmatched: a value from rank 1, tag 0");
    }

    @Test
    void closingTheWorldDoesNotHideAnException() {
        Command.mpirun("-np", "2").java(Scenes.class, "throw").run().assertFailed(1, "a bug of the program's");
    }

    @Test
    void aRankThatWorksBesideItsFutureIsNotStuck() {
        assertThat(Command.mpirun("-np", "2", "--mca", "mpi_deadlock_delay_ms", "250")
                        .java(Scenes.class, "overlap")
                        .run()
                        .assertHealthy()
                        .outLines())
                .containsExactly("2", "2");
    }

    @Test
    void anArrayOverTwoGibibytesTravelsAndAnObjectIsRefusedOnEveryRank() {
        Result result = Command.mpirun(rank("4g", "huge"))
                .with(":")
                .with(rank("4g", "huge"))
                .run();
        assertThat(result.assertHealthy().outLines())
                .hasSize(3)
                .contains("268435457 7")
                .filteredOn(line -> line.contains("2 GiB"))
                .hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ob1", "ucx"})
    void aValueThatDoesNotFitTheHeapHoldsUpNoSender(String pml) {
        Result result = on(pml).with(rank("256m", "no room"))
                .with(":")
                .with(rank("48m", "no room"))
                .run();
        assertThat(result.assertHealthy().outLines())
                .containsExactly("rank 1 has no room for a value of 100663296 bytes; raise -Xmx", "in step");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ob1", "ucx"})
    void aLostRankFailsTheCallsThatNeedItAndNoSurvivorWaits(String pml) {
        Result result = on(pml).with("--with-ft", "ulfm", "-np", "4")
                .java(Scenes.class, "loss")
                .run();
        assertThat(result.assertFailed(0, "rank 3").outLines())
                .containsExactlyInAnyOrder(
                        "lost a rank",
                        "lost a rank",
                        "lost a rank",
                        "last words",
                        "[0, 1, 2]",
                        "[0, 1, 2]",
                        "[0, 1, 2]");
    }
}
