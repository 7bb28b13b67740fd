package io.verbena.system.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.system.harness.Command;
import io.verbena.system.harness.Result;
import io.verbena.system.harness.Running;
import io.verbena.system.harness.UcxBed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** With no flag, a job that hangs says why, and one that is only slow is left alone. */
class SilentHangTest {
    @TempDir
    Path folder;

    private static Command hasty(String... options) {
        return Command.mpirun("-np", "2", "--mca", "mpi_deadlock_delay_ms", "250")
                .with(options);
    }

    @Test
    void aDeadlockEndsTheJobByDefault() {
        Command.mpirun("-np", "2")
                .java(Hangs.class, "after-threads")
                .run()
                .assertFailed(1, "the job is deadlocked", "in recv at Hangs.receive(", "rank 0 -> rank 1 -> rank 0");
    }

    @ParameterizedTest
    @CsvSource({"ob1, send, a send to", "ucx, send, a send to", "ob1, fence, in fence at Hangs.fence("})
    void soDoesOneInOtherCallsAndOnOtherTransports(String pml, String program, String where) {
        if (pml.equals("ucx")) {
            UcxBed.requireSystem();
        }
        hasty("--mca", "pml", pml, "--mca", "btl", "self,tcp")
                .env("UCX_TLS", "sm,self")
                .java(Hangs.class, program)
                .run()
                .assertFailed(1, "the job is deadlocked", where);
    }

    @ParameterizedTest
    @CsvSource({"thread, 'has another thread, \"teller\"'", "virtual, has a virtual thread", "test, loops on a test"})
    void anUncertainDeadlockIsShownAndTheJobGoesOn(String how, String doubt) throws IOException {
        Path go = folder.resolve("go");
        try (Running job = hasty().java(Hangs.class, how, go.toString()).start()) {
            job.until("a report", () -> job.err().contains("rank 1"));
            Files.createFile(go);
            Result result = job.await();
            assertThat(result.status()).as("%s", result).isZero();
            assertThat(result.err()).containsOnlyOnce("may be deadlocked").contains("since rank 0 " + doubt);
        }
    }

    @Test
    void anOpenPortLeavesDoubtAndASignalThenShowsTheRanks() {
        try (Running job = hasty().java(Hangs.class, "port", "").start()) {
            job.until("a report", () -> job.err().contains("rank 0 has an open port"));
            job.signal("TERM");
            assertThat(job.await().assertFailed(143).err())
                    .containsPattern("ended by SIGTERM.\n  ranks 0-1 on .*\n    in recv at Hangs.receive");
        }
    }

    @Test
    void ranksThatAreSignalledAlongWithMpirunSayWhereTheyWere() {
        try (Running job = hasty().java(Hangs.class, "beside-sleeper").start()) {
            for (String line : job.awaitLines(2, "ready")) {
                ProcessHandle.of(Long.parseLong(line.substring("ready ".length())))
                        .orElseThrow()
                        .destroy();
            }
            job.signal("TERM");
            job.await().assertFailed(143, "in recv at Hangs.receive(", "outside MPI, at Hangs.besideSleeper(");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"lulls", "recovers", "hands-over"})
    void aSlowJobRaisesNoAlarm(String program) {
        assertThat(hasty().java(Hangs.class, program).run().assertHealthy().err())
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"window", "locked", "file", "finalize"})
    void anExceptionIsNotHeldUpByClosing(String where) {
        Command.mpirun("-np", "2")
                .java(Hangs.class, where, folder.resolve("data").toString())
                .run()
                .assertFailed(1, "rank 0", "uncaught exception", "IllegalStateException: the real cause");
    }

    @Test
    void aDeadlockLetsAnExceptionReachItsHandler() {
        hasty().java(Hangs.class, "caught")
                .run()
                .assertFailed(1, "the job is deadlocked", "in close at Hangs.caught(", "caught the real cause");
    }

    @Test
    void aMainThatReturnsBesideAnIdlePoolEndsTheJob() {
        Command.mpirun("-np", "2")
                .java(Hangs.class, "deserts")
                .run()
                .assertFailed(1, "rank 0", "without calling MPI.Finalize()", "pool-1-thread-1");
    }

    @ParameterizedTest
    @CsvSource({"-XX:+UseParallelGC, 500", "-XX:+UseG1GC, 0"})
    void aFullHeapIsShownAsSuch(String collector, String afterMillis) {
        Command.mpirun("-np", "2", "java", "-Xmx24m", collector, "-cp", System.getProperty("java.class.path"))
                .with(Hangs.class.getName(), "fills-heap", afterMillis)
                .run()
                .assertFailed(1, "OutOfMemoryError", "glutton");
    }
}
