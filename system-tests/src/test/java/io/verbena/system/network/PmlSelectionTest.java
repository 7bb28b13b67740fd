package io.verbena.system.network;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.system.harness.Command;
import io.verbena.system.harness.Result;
import io.verbena.system.harness.StandIn;
import io.verbena.system.harness.Testbed;
import io.verbena.system.harness.UcxBed;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which PML a job gets, and what it says about it. */
class PmlSelectionTest {
    private static final String[] TWO_HOSTS = {"--mca", "mpi_posed_hosts", "a,b"};
    private static final String[] ANY_TRANSPORT = {"--mca", "pml_ucx_tls", "any", "--mca", "pml_ucx_devices", "any"};

    @BeforeEach
    void needsUcx() {
        UcxBed.requireSystem();
    }

    private static Command mpirun() {
        return Command.mpirun("--report-transports");
    }

    private static Result withRankOneLackingUcx(Command command) {
        return command.with("-np", "1")
                .java(Traffic.class)
                .with(":", "-np", "1", "-x", "OMPI_MCA_pml_ucx_library_dir=/no/ucx")
                .java(Traffic.class)
                .run();
    }

    @Test
    void oneHostTakesSharedMemoryAndLoadsNoUcx() {
        Result result = mpirun().with("-np", "2", "--mca", "pml_base_verbose", "10")
                .java(Traffic.class)
                .run();
        assertThat(result.out())
                .contains("pml ob1 btl self,sm\n", "passed with UCX none")
                .doesNotContain("libucp");
        assertThat(result.err()).contains("component ucx passed over: the job is on one host");
    }

    @Test
    void hostsThatAllHaveUcxTakeItAndOpenNoBtl() {
        Result result = mpirun().with(TWO_HOSTS)
                .with(ANY_TRANSPORT)
                .with("-np", "2", "--mca", "btl_base_verbose", "100")
                .env("UCX_TLS", "tcp,self")
                .env("UCX_ERROR_SIGNALS", "SEGV")
                .java(Traffic.class)
                .run();
        assertThat(result.status()).as("%s", result).isZero();
        assertThat(result.out()).containsPattern("rank 1 host \\S+ pml ucx transports self/memory0?,tcp/lo\n");
        assertThat(result.err().lines())
                .isNotEmpty()
                .allMatch(line -> line.endsWith("passed over: pml ucx uses no BTL"));
    }

    @Test
    void aHostWithoutUcxMakesAllFallBackQuietly() {
        Result result = withRankOneLackingUcx(mpirun().with(TWO_HOSTS).with(ANY_TRANSPORT))
                .assertHealthy();
        assertThat(result.outLines())
                .filteredOn(line -> line.contains("pml ob1"))
                .hasSize(2);
    }

    @Test
    void forcingUcxNamesTheHostThatLacksItAndWhy() {
        withRankOneLackingUcx(mpirun().with(TWO_HOSTS).with("--mca", "pml", "ucx"))
                .assertFailed(
                        1,
                        "pml ucx cannot run on host ",
                        "/no/ucx/libucp.so.0 cannot be loaded",
                        "pml_ucx_library_dir");
    }

    @Test
    void aUcxThatCannotStartSaysWhy() {
        mpirun().with("-np", "1", "--mca", "pml", "ucx")
                .env("UCX_TLS", "nonesuch")
                .java(Traffic.class)
                .run()
                .assertFailed(1, "cannot start", "nonesuch");
    }

    @Test
    void aParameterNamesAnotherUcx() {
        UcxBed.requireCurrent();
        Result result = mpirun().with(
                        "-np", "2", "--mca", "pml", "ucx", "--mca", "pml_ucx_library_dir", UcxBed.CURRENT.toString())
                .java(Traffic.class)
                .run();
        assertThat(result.assertHealthy().out())
                .contains("passed with UCX " + UcxBed.CURRENT)
                .containsPattern("(sysv|posix)/memory");
    }

    @Test
    void aUcxThatCrashesOnItsOwnRegistrationsIsGivenOurs(@TempDir Path folder) throws IOException {
        StandIn.beforeUcx("ucx-1.18.c", folder);
        Result result = mpirun().with(
                        "-np", "2", "--mca", "pml", "ucx", "--mca", "pml_ucx_library_dir", folder.toString())
                .with("--mca", "pml_base_verbose", "40")
                .java(Traffic.class)
                .run();
        assertThat(result.status()).as("%s", result).isZero();
        assertThat(result.err()).contains("loaded UCX 1.18.1");
    }

    @Test
    void ucxVariablesReachOtherHosts() {
        Testbed.requireRoot();
        Testbed.requirePrograms("ip", "sshd", "ssh", "tini");
        Result result = Command.of(
                        Testbed.ROOT.resolve("testbed/cluster").toString(),
                        Testbed.bin("mpirun"),
                        "--report-transports")
                .with("--host", "n1,n2", "--mca", "pml", "ucx")
                .env("UCX_TLS", "tcp")
                .env("UCX_NET_DEVICES", "eth0")
                .java(Traffic.class)
                .run();
        assertThat(result.assertHealthy().outLines()).contains("rank 1 host n2 pml ucx transports tcp/eth0");
    }

    @Test
    void ompiInfoShowsTheVersion() {
        assertThat(Command.bin("ompi_info").run().assertHealthy().out())
                .containsPattern("UCX version: 1\\.\\d+\\.\\d+");
    }
}
