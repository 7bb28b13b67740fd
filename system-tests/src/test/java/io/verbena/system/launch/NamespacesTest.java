package io.verbena.system.launch;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.system.harness.Cluster;
import io.verbena.system.harness.Command;
import io.verbena.system.harness.Result;
import io.verbena.system.harness.Running;
import io.verbena.system.harness.Testbed;
import io.verbena.system.harness.UcxBed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Ranks that each have a container of their own. */
class NamespacesTest {
    @AutoClose
    static Cluster cluster;

    @TempDir
    Path directory;

    @BeforeAll
    static void startCluster() {
        cluster = new Cluster(true);
    }

    private static String[] sharer(String wrapper) {
        return Stream.concat(
                        Stream.of(wrapper.split(" ")),
                        Stream.of(
                                Testbed.bin("mpijava"),
                                "-cp",
                                System.getProperty("java.class.path"),
                                Sharer.class.getName()))
                .toArray(String[]::new);
    }

    private static void assertRight(Result result, int ranks, String transports) {
        assertThat(result.assertHealthy().outLines())
                .filteredOn(line -> line.startsWith("right"))
                .hasSize(ranks);
        assertThat(result.outLines())
                .filteredOn(line -> line.startsWith("rank "))
                .hasSize(ranks)
                .allMatch(line -> line.contains(transports));
    }

    @ParameterizedTest
    @ValueSource(strings = {"unshare -Ur", "unshare -pf --mount-proc", "unshare -Urpfnmi --mount-proc"})
    void theyShareMemory(String wrapper) {
        Result result = Command.mpirun("--report-transports", "--oversubscribe", "-np", "2")
                .with(sharer(wrapper))
                .with(":", "-np", "1")
                .java(Sharer.class)
                .run();
        assertRight(result, 3, "btl self,sm");
        assertThat(result.out()).doesNotContain("tcp");
    }

    @Test
    void theyDoUnderSrunAndOnUcx() {
        for (String pmi : List.of("pmi2", "pmix")) {
            assertRight(
                    cluster.onFirstHost(directory, "srun", "-N1", "-n2", "--mpi=" + pmi)
                            .with(sharer("unshare -Ur"))
                            .env("OMPI_MCA_mpi_report_transports", "1")
                            .run(),
                    2,
                    "btl self,sm");
        }
        UcxBed.requireSystem();
        assertRight(
                Command.mpirun("--report-transports", "--mca", "pml", "ucx", "-np", "2")
                        .with(sharer("unshare -Ur"))
                        .run(),
                2,
                "pml ucx");
    }

    @Test
    void withNothingInCommonTheyUseTcp() throws IOException {
        Files.writeString(directory.resolve("apart"), """
            mount --bind -o ro "${VERBENA_PMI_SOCKET%/*}" "${VERBENA_PMI_SOCKET%/*}"
            exec nsenter --net=/proc/$(cat /run/cluster/n$((2 + OMPI_COMM_WORLD_RANK)).pid)/ns/net unshare -Ur "$@"
            """);
        assertRight(
                cluster.onFirstHost(directory, Testbed.bin("mpirun"), "--report-transports", "-np", "2")
                        .with(sharer("unshare -m sh -e apart"))
                        .run(),
                2,
                "btl self,tcp");
    }

    @Test
    void nothingIsLeftAfterAKill() {
        try (Running job = Command.mpirun(
                        "--mca",
                        "orte_tmpdir_base",
                        directory.toString(),
                        "--mca",
                        "btl_sm_backing_directory",
                        directory.toString(),
                        "-np",
                        "2")
                .with(sharer("unshare -Urpf --mount-proc"))
                .with("wait")
                .start()) {
            job.awaitLines(2, "right");
            List<ProcessHandle> processes = job.handle().descendants().toList();
            job.signal("KILL");
            Leftovers.awaitNone(job, processes, directory);
        }
    }
}
