package io.verbena.system.dynamic;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.system.harness.Command;
import io.verbena.system.harness.Running;
import java.nio.file.Path;
import mpi.MPI;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs that no one mpirun has started. */
class SeparateJobsTest {
    private static final String NO_GRACE = "--mca mpi_peer_loss_grace_ms 0";

    private final Path names;

    SeparateJobsTest(@TempDir Path names) {
        this.names = names;
    }

    @ParameterizedTest
    @ValueSource(strings = {"--mca pml ob1", "--mca pml ob1 --mca btl self,tcp", "--mca pml ucx"})
    void aServerOutlivesClientsThatHaveDisconnectedAndNoOthers(String transport) {
        try (Running server = mpirun(transport, "2", "serve", "2").start()) {
            server.awaitLines(1, "open");
            try (Running client = mpirun(transport, "1", "call", "and-linger").start()) {
                server.awaitLines(2, "served");
                client.signal("TERM");
                client.await();
            }
            mpirun(transport, "1", "call", "and-die").run().assertFailed(3);
            server.await().assertFailed(1, "host " + hostName());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"--mca pml ob1", "--mca pml ob1 --mca btl self,tcp", "--mca pml ucx"})
    void aServerThatAsksForErrorsOutlivesAClientThatDies(String transport) {
        try (Running server = mpirun(transport + " " + NO_GRACE, "1", "outlive").start()) {
            server.awaitLines(1, "open");
            mpirun(transport, "1", "call", "and-die-on-cue").run().assertFailed(3);
            server.awaitLines(1, "outlived");
            mpirun(transport, "1", "call", "politely").run().assertHealthy();
            server.await().assertHealthy();
        }
    }

    @Test
    void aDeathIsNoticedAfterTheRootHasCalledFinalize() {
        try (Running server = mpirun(NO_GRACE, "1", "serve", "1").start()) {
            server.awaitLines(1, "open");
            mpirun(NO_GRACE, "2", "call", "and-die-behind-the-root").run().assertFailed(3);
            server.await().assertFailed(1, "host " + hostName());
        }
    }

    @Test
    void aSideMayHoldRanksOfTwoJobs() {
        mpirun(NO_GRACE, "2", "regroup").run().assertHealthy();
    }

    @Test
    void aSingletonConnectsAndItsNameGoesWithIt() {
        try (Running server = singleton("serve", "1").start()) {
            server.awaitLines(1, "open");
            mpirun("--mca pml ob1", "1", "call", "politely").run().assertHealthy();
            server.await().assertHealthy();
        }
        assertThat(names).isEmptyDirectory();
    }

    @Test
    void aSingletonSpawns() {
        assertThat(singleton("publish").run().assertHealthy().outLines()).containsExactly("inherited");
    }

    @Test
    void spawnedJobsShareTheSlotsAndTheClassPath() {
        assertThat(mpirun("--host localhost:2", "1", "spawn", "1")
                        .env("CLASSPATH", "elsewhere")
                        .run()
                        .assertHealthy()
                        .outLines())
                .hasSize(2);
        mpirun("--host localhost:2", "1", "spawn", "2").run().assertFailed(MPI.ERR_SPAWN, "not enough slots");
    }

    private Command mpirun(String flags, String ranks, String... arguments) {
        return Command.mpirun(flags.split(" ", -1))
                .with("-np", ranks)
                .java(Party.class, arguments)
                .env("OMPI_MCA_pubsub_base_directory", names.toString());
    }

    private Command singleton(String... arguments) {
        return Command.bin("mpijava", "-cp", System.getProperty("java.class.path"), Party.class.getName())
                .with(arguments)
                .env("OMPI_MCA_pubsub_base_directory", names.toString());
    }

    private static String hostName() {
        return Command.of("uname", "-n").run().out().strip();
    }
}
