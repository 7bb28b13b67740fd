package io.verbena.system.install;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.system.harness.Cluster;
import io.verbena.system.harness.Testbed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DoctorOnClusterTest {
    @Test
    void showsWhereHostsDifferWithTheCure(@TempDir Path folder) throws IOException {
        String script = """
                ssh n2 'ip link set eth0 mtu 1300 && mount -o remount,size=64m /dev/shm'
                "$0/mpirun" --host n1,n2 --pernode "$0/ompi_info" --doctor
                """;
        try (Cluster cluster = new Cluster(false)) {
            assertThat(cluster.onFirstHost(folder, "sh", "-ec", script, Testbed.ROOT + "/bin")
                            .run()
                            .assertHealthy()
                            .out())
                    .containsOnlyOnce("JDK: ")
                    .contains(
                            "Alike on n1, n2:",
                            "Hosts differ in Networks:",
                            "n2: 10.77.0.0/24 (MTU 1300)",
                            "Warning on n2: /dev/shm has only 64 MiB free",
                            "Fix:   Mount a larger tmpfs");

            Files.writeString(folder.resolve("hosts"), "n1\nn2\n");
            String manual = "PATH=$0:$PATH\n" + Pages.script("docs/installing.md", "--doctor");
            assertThat(cluster.onFirstHost(folder, "sh", "-ec", manual, Testbed.ROOT + "/bin")
                            .run()
                            .assertHealthy()
                            .outLines())
                    .contains("Alike on n1, n2:")
                    .filteredOn(line -> line.contains("JDK: "))
                    .hasSize(3);
        }
    }
}
