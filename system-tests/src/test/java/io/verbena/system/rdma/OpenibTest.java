package io.verbena.system.rdma;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.system.fault.Attrition;
import io.verbena.system.harness.Guest;
import io.verbena.system.harness.Result;
import io.verbena.system.harness.Testbed;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** openib on real verbs. A job takes long to start in the guest, so each plays many {@link Scenes}. */
class OpenibTest {
    private static final long MIB = 1 << 20;

    /** The guest has a /tmp of its own, but sees its working directory wherever that is. */
    @TempDir
    static Path folder;

    private static Guest guest;

    @BeforeAll
    static void boot() {
        guest = new Guest(folder, "rxe0 rxe1 rxe2 rxe3 siw4");
    }

    @AfterAll
    static void powerOff() {
        if (guest != null) {
            guest.close();
        }
    }

    /** Takes a shell's words that come before mpirun, settings as name=value, and scenes. */
    private static Result job(String prefix, String settings, String scenes) throws IOException {
        return job(prefix, settings, 2, Scenes.class, scenes);
    }

    private static Result job(String prefix, String settings, int ranks, Class<?> main, String arguments)
            throws IOException {
        List<String> words = new ArrayList<>(List.of(
                "bash", "-c", "for n in 0 1 2 3 4; do /bin/ip link set rd$n up; done; " + prefix + " \"$@\"", "bash"));
        words.addAll(List.of(
                Testbed.bin("mpirun"),
                "-np",
                "" + ranks,
                "--timeout",
                "800",
                "--report-transports",
                "--mca",
                "pml",
                "ob1"));
        for (String setting : settings.split(" ", -1)) {
            words.add("--mca");
            words.addAll(List.of(setting.split("=", 2)));
        }
        words.add("java");
        words.addAll(Guest.JVM_OPTIONS);
        words.addAll(List.of(
                "-XX:MaxDirectMemorySize=32m",
                "-cp",
                Testbed.ROOT.resolve("system-tests/target/test-classes").toString(),
                main.getName()));
        words.addAll(List.of(arguments.split(" ")));
        return guest.run(words);
    }

    private static long seen(Result result, String name) {
        return result.outLines().stream()
                .filter(line -> line.startsWith(name + "="))
                .mapToLong(line -> Long.parseLong(line.substring(name.length() + 1)))
                .findFirst()
                .orElseThrow(() -> new AssertionError("no " + name + " in " + result));
    }

    private static void assertOutlastedAFlap(Result result, String port) {
        assertThat(result.status()).as("%s", result).isZero();
        assertThat(result.err().lines())
                .isNotEmpty()
                .allMatch(
                        line -> line.matches(".*Port " + port + " of host localhost (went down|is back).*|  Fix: .*"));
    }

    /** Without this capability the limit binds root too. */
    private static String withMemlock(int kibibytes) {
        return "ulimit -l " + kibibytes + "; setpriv --bounding-set -ipc_lock";
    }

    @Test
    void survivorsGoOnWhenRanksAreKilled() throws IOException {
        Result result =
                job("", "btl=self,openib btl_openib_if_include=rxe0 mpi_ft_enable=1", 4, Attrition.class, "1 2 15");
        assertThat(result.status()).as("%s", result).isZero();
        assertThat(result.outLines()).filteredOn("survived"::equals).hasSize(2);
        assertThat(Attrition.lostOnlyItsVictims(result.err(), 2))
                .as("%s", result)
                .isTrue();
    }

    @Test
    void movesDataOverTwoPortsThenOneThenTwoAndEndsWithTheLast() throws IOException {
        Result result = job(
                "",
                "btl=self,openib btl_openib_max_num_hcas=2 btl_openib_map_num_procs_per_hca=1 btl_openib_want_fork_support=1 btl_openib_if_exclude=rxe10 btl_openib_ib_timeout=18",
                "short long reuse same-address garbage fork one-port-down port-back all-ports-down");
        result.assertFailed(
                1,
                "names rxe10",
                "Port rxe0:1 of host localhost went down",
                "Port rxe0:1 of host localhost is back",
                "rank 0 on host localhost (port rxe1:1)",
                "rank 1 on host localhost (port rxe3:1)",
                "No other path");
        assertThat(result.outLines())
                .as("%s", result)
                .contains("one-port-down=done")
                .doesNotContain("all-ports-down=done");
        assertThat(result.out())
                .contains(
                        "rank 0 host localhost pml ob1 btl self,openib ports rxe0:1,rxe1:1\n",
                        "rank 1 host localhost pml ob1 btl self,openib ports rxe2:1,rxe3:1\n");
        assertThat(seen(result, "ring sends")).isPositive();
        assertThat(seen(result, "inline sends")).isPositive();
        assertThat(seen(result, "put from the heap")).isZero();
        assertThat(seen(result, "put")).isGreaterThan(8 * MIB);
        assertThat(seen(result, "packets on rxe0")).isGreaterThan(MIB / 4096);
        assertThat(seen(result, "packets on rxe1")).isGreaterThan(MIB / 4096);
        assertThat(seen(result, "misses on reuse")).as("once for each device").isBetween(1L, 2L);
        assertThat(seen(result, "hits on reuse")).isGreaterThanOrEqualTo(8);
        assertThat(seen(result, "paths lost")).isEqualTo(1);
        assertThat(seen(result, "packets on the port that is back")).isGreaterThan(MIB / 2 / 4096);
    }

    @Test
    void pipelinesOverRdmacmAndPerPeerQueuesWithinASmallMemlockAndOutlastsAFlap() throws IOException {
        Result result = job(
                withMemlock(8192),
                "btl=self,openib btl_openib_if_include=rxe0:1 btl_openib_cpc_include=rdmacm btl_openib_receive_queues=P,128,16:P,65536,8 mpi_leave_pinned=0 btl_openib_use_eager_rdma=0",
                "short long fork flap");
        assertOutlastedAFlap(result, "rxe0:1");
        assertThat(result.outLines())
                .contains("rank 0 host localhost pml ob1 btl self,openib ports rxe0:1", "fork=done", "flap=done");
        assertThat(seen(result, "ring sends")).isZero();
        assertThat(seen(result, "put")).isBetween(MIB, 8 * MIB);
        assertThat(seen(result, "registrations")).isGreaterThanOrEqualTo(7);
        assertThat(seen(result, "left pinned")).isZero();
        assertThat(seen(result, "packets on rxe1")).isZero();
    }

    /** iWARP drops its connections with the link. */
    @Test
    void connectsAgainAfterAFlapOfTheOnlyIwarpPort() throws IOException {
        Result result = job(
                "",
                "btl=self,openib btl_openib_device_type=iwarp btl_openib_use_message_coalescing=1",
                "long flap-iwarp");
        assertOutlastedAFlap(result, "siw4:1");
        assertThat(result.outLines())
                .contains("rank 0 host localhost pml ob1 btl self,openib ports siw4:1", "flap-iwarp=done");
        assertThat(seen(result, "put")).isGreaterThan(8 * MIB);
        assertThat(seen(result, "paths regained")).isPositive();
    }
}
