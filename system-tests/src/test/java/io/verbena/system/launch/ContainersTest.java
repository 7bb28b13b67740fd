package io.verbena.system.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.verbena.system.harness.Command;
import io.verbena.system.harness.Result;
import io.verbena.system.harness.Testbed;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Uses the podman of {@code testbed/container-engine}, or the engine that {@code -Dverbena.dockerHost} names. */
class ContainersTest {
    private static final int NO_ENGINE = 125;

    @Test
    void runsAJobOverSshAcrossTwoContainers(@TempDir Path scratch) {
        String engine = System.getProperty("verbena.dockerHost");
        Command command = engine == null
                ? Command.of(Testbed.ROOT + "/testbed/container-engine")
                : Command.of()
                        .env("DOCKER_HOST", engine)
                        .env("TESTCONTAINERS_RYUK_DISABLED", "true")
                        .env("TESTCONTAINERS_CHECKS_DISABLE", "true");
        Result result = command.with(
                        System.getProperty("java.home") + "/bin/java",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:-UsePerfData",
                        "--enable-native-access=ALL-UNNAMED",
                        "-Duser.home=" + scratch,
                        "-cp",
                        System.getProperty("java.class.path"),
                        TwoContainers.class.getName(),
                        Testbed.ROOT.toString(),
                        scratch.toString())
                .limit(Duration.ofMinutes(5))
                .run();
        assumeTrue(result.status() != NO_ENGINE, "no container engine can start: " + result.err());
        assertThat(result.status()).as("%s", result).isZero();
        assertThat(result.outLines())
                .contains("rank 0 host first pml ob1 btl self,sm,tcp", "rank 2 host second pml ob1 btl self,tcp")
                .anyMatch(line -> line.matches("The token made \\d+ hops in \\d+ laps of 3 ranks"));
    }
}
