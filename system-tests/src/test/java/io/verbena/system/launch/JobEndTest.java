package io.verbena.system.launch;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.system.harness.Command;
import io.verbena.system.harness.Result;
import io.verbena.system.harness.Running;
import io.verbena.system.harness.Testbed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** However a job on one host ends, the status and one message say why, and nothing is left. */
class JobEndTest {
    @TempDir
    Path temporary;

    private Command mpirun(String... arguments) {
        return Command.mpirun(arguments).env("TMPDIR", temporary.toString());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            abort           |  42 | 42
            exit            |   7 | exited with status 7
            throw           |   1 | java.lang.IllegalStateException: out of cheese
            throw-in-thread |   1 | uncaught exception in thread "worker"
            kill            | 137 | signal 9 (SIGKILL)
            skip-finalize   |   1 | without calling MPI.Finalize()
            skip-init       |   1 | without calling MPI.Init()
            """)
    void aFailingRankEndsTheJob(String action, int status, String cause) {
        Result result = mpirun("-np", "2").java(Probe.class, action).run().assertFailed(status, cause);
        assertThat(result.err()).startsWith("mpirun: rank 1 on host ").containsOnlyOnce("mpirun:");
        assertThat(result.out()).isEqualTo(action.equals("skip-init") ? "" : "last words\n");
        assertThat(temporary).isEmptyDirectory();
    }

    @Test
    void aProgramThatDiesUnderALivingScriptEndsTheJob() {
        mpirun(
                        "-np",
                        "2",
                        "sh",
                        "-c",
                        "\"$@\"; sleep 600",
                        "sh",
                        Testbed.bin("mpijava"),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Probe.class.getName(),
                        "exit")
                .run()
                .assertFailed(1, "the program of rank 1", "without calling MPI.Finalize()");
    }

    @Test
    void aSecondProgramThatOneRankRunsAloneEndsTheJob() {
        mpirun("-np", "2", "sh", "-c", "\"$@\"; [ $OMPI_COMM_WORLD_RANK = 1 ] || \"$@\"", "sh", Testbed.bin("mpijava"))
                .with("-cp", System.getProperty("java.class.path"), Probe.class.getName(), "ring")
                .run()
                .assertFailed(1, "rank 1 on host", "without calling MPI.Init() again");
    }

    @ParameterizedTest
    @CsvSource({"INT, 130", "TERM, 143", "KILL, 137"})
    void aSignalToMpirunLeavesNothing(String signal, int status) {
        // A shell that ignores SIGINT hands that on, and a JVM then never hears it.
        Command command = Command.of(
                        "env",
                        "--default-signal",
                        Testbed.bin("mpirun"),
                        "-np",
                        "2",
                        "sh",
                        "-c",
                        "trap '' TERM; sleep 600 & echo ready; wait")
                .env("TMPDIR", temporary.toString());
        try (Running job = command.start()) {
            job.awaitLines(2, "ready");
            List<ProcessHandle> processes = job.handle().descendants().toList();
            assertThat(temporary.toFile().listFiles())
                    .singleElement()
                    .satisfies(directory -> assertThat(
                                    PosixFilePermissions.toString(Files.getPosixFilePermissions(directory.toPath())))
                            .isEqualTo("rwx------"));
            job.signal(signal);
            job.await().assertFailed(status);
            Leftovers.awaitNone(job, processes, temporary);
        }
    }

    @Test
    void killingMpirunLeavesNoRankAndNoSharedMemory(@TempDir Path shared) {
        try (Running job = mpirun(
                        "-np", "2", "--mca", "btl", "self,sm", "--mca", "btl_sm_backing_directory", shared.toString())
                .java(Probe.class, "wait")
                .start()) {
            job.awaitLines(2, "waiting");
            List<ProcessHandle> processes = job.handle().descendants().toList();
            job.signal("KILL");
            Leftovers.awaitNone(job, processes, temporary);
            assertThat(shared).isEmptyDirectory();
        }
    }

    @Test
    void forwardsSignalsAndSuspends() {
        try (Running job = mpirun(
                        "-np",
                        "2",
                        "sh",
                        "-c",
                        "trap 'echo one' USR1; trap 'echo two; exit 0' USR2; echo ready $$; while :; do sleep 600 & wait; done")
                .start()) {
            long pid = Long.parseLong(job.awaitLines(2, "ready").getFirst().substring("ready ".length()));
            ProcessHandle rank = ProcessHandle.of(pid).orElseThrow();
            job.signal("TSTP");
            job.until("both to stop", () -> (Leftovers.state(rank) + Leftovers.state(job.handle())).equals("TT"));
            job.signal("CONT");
            job.signal("USR1");
            job.awaitLines(2, "one");
            job.signal("USR2");
            assertThat(job.await().assertHealthy().outLines())
                    .filteredOn("two"::equals)
                    .hasSize(2);
        }
    }

    @Test
    void endsAtTheTimeLimit() {
        mpirun("--timeout", "1", "-np", "2", "sleep", "600").run().assertFailed(110, "time limit of 1 s");
    }

    @Test
    void endsQuietlyWhenItsReaderLeaves() {
        Result result = Command.of("bash", "-c", "set -o pipefail; \"$0\" -np 2 yes | head -n 1", Testbed.bin("mpirun"))
                .run();
        assertThat(result).isEqualTo(new Result(141, "y\n", ""));
    }

    @Test
    void failsWhenOutputIsLost() {
        Command.of("sh", "-c", "\"$0\" -np 1 echo lost >/dev/full", Testbed.bin("mpirun"))
                .run()
                .assertFailed(1, "No space left");
    }

    @Test
    void aProgramThatCannotRunGivesAShellsStatus(@TempDir Path files) throws IOException {
        mpirun("-np", "2", "no-such-program").run().assertFailed(127, "no-such-program");
        mpirun("-np", "2", "missing.jar").run().assertFailed(127, "missing.jar");
        mpirun("-np", "2", Files.createFile(files.resolve("plain")).toString())
                .run()
                .assertFailed(126, "not an executable");
    }

    @Test
    void anExitWithASignalsStatusIsNoSignal() {
        assertThat(Command.mpirun("-np", "1", "sh", "-c", "exit 137")
                        .run()
                        .assertFailed(137, "exited with status 137")
                        .err())
                .doesNotContain("signal", "killed");
        Command.mpirun("-np", "1", "sh", "-c", "kill -9 $$").run().assertFailed(137, "signal 9");
    }
}
