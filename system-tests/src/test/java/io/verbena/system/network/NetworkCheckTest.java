package io.verbena.system.network;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.system.harness.Cluster;
import io.verbena.system.harness.Result;
import io.verbena.system.harness.Testbed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NetworkCheckTest {
    /** n2 and n3 send each other's frames to an address that nobody has. */
    @Test
    void namesThePairAndPortThatHangAndGoesOnWithTheOthers(@TempDir Path folder) throws IOException {
        String script = """
                ssh n2 ip neighbour replace 10.77.0.3 lladdr 02:00:00:00:00:99 dev eth0
                ssh n3 ip neighbour replace 10.77.0.2 lladdr 02:00:00:00:00:99 dev eth0
                "$0/bench/check-network" --host n1,n2,n3 --transports tcp --largest 70000 --patience 3 \\
                    --mca btl_tcp_eager_limit 20000 --mca plm_rsh_args -oSetEnv=TOKEN=hush -x KEY=hush
                """;
        try (Cluster cluster = new Cluster(false)) {
            Result result = cluster.onFirstHost(folder, "sh", "-ec", script, Testbed.ROOT.toString())
                    .run()
                    .assertFailed(1);
            assertThat(result.out())
                    .containsOnlyOnce("FAULT")
                    .contains("FAULT tcp eth0: n2 - n3: hung for 3 s (connecting)", "tcp eth0: 2 of 3 pairs right");
        }
        assertThat(Files.readString(folder.resolve("network-report.txt")))
                .contains("1 fault was found", "On n1, n2, n3:", "Interface eth0: MTU", "btl_tcp_eager_limit = 20000")
                .containsPattern("n1 - n2( +[1-9][0-9.]*){3}")
                .containsPattern("n1 - n3( +[1-9][0-9.]*){3}")
                .doesNotContain("hush");
    }
}
