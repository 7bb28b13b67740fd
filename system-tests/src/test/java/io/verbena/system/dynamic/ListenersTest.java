package io.verbena.system.dynamic;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.system.harness.Command;
import io.verbena.system.harness.Result;
import io.verbena.system.harness.Testbed;
import io.verbena.system.harness.UcxBed;
import java.util.List;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import org.junit.jupiter.api.Test;

/** Where a job listens, in a network of its own with two interfaces besides loopback. */
class ListenersTest {
    private static final String NETWORK = """
            mount -t sysfs sysfs /sys
            ip link set lo up
            ip link add near0 type veth peer name far0
            ip address add 10.9.1.1/24 dev near0
            ip address add 10.9.2.1/24 dev far0
            ip link set near0 up
            ip link set far0 up
            exec "$@"
            """;

    @Test
    void aPortListensOnTheInterfacesThatTheJobMayUse() {
        assertThat(listeners(job("port"))).containsOnly("127.0.0.1", "10.9.1.1", "10.9.2.1");
        assertThat(listeners(job("port", "--mca", "btl_tcp_if_include", "near")))
                .containsOnly("127.0.0.1", "10.9.1.1");
        assertThat(listeners(job("port", "--mca", "btl_tcp_if_exclude", "10.9.1.0/24")))
                .containsOnly("127.0.0.1", "10.9.2.1");
        job("10.9.2.1", "--mca", "btl_tcp_if_include", "near0")
                .run()
                .assertFailed(MPI.ERR_PORT, "10.9.2.1 is not among");
    }

    @Test
    void ucxStaysOnLoopbackUnlessTheJobMayMeetOtherHosts() {
        UcxBed.requireSystem();
        assertThat(listeners(job("none", "--mca", "pml", "ucx").env("UCX_NET_DEVICES", null)))
                .containsOnly("127.0.0.1");
        assertThat(listeners(job("none", "--mca", "pml", "ucx", "--mca", "btl_tcp_if_include", "far0")
                        .env("UCX_NET_DEVICES", "all")))
                .containsOnly("127.0.0.1", "10.9.2.1");
        assertThat(listeners(job(
                                "none",
                                "--mca",
                                "pml",
                                "ucx",
                                "--mca",
                                "btl_tcp_if_exclude",
                                "far0",
                                "--host",
                                "localhost,10.9.1.2")
                        .env("UCX_NET_DEVICES", null)))
                .containsOnly("127.0.0.1", "10.9.1.1");
    }

    @Test
    void soDoesTheUcxOfUcc() {
        UcxBed.requireUcc();
        assertThat(listeners(job(2, "none", "--mca", "coll_ucc_enable", "1", "--mca", "btl", "self,sm")
                        .env("OMPI_MCA_coll_ucc_library_dir", UcxBed.UCC.toString())
                        .env("UCX_NET_DEVICES", null)))
                .containsOnly("127.0.0.1");
    }

    private static Command job(String port, String... flags) {
        return job(1, port, flags);
    }

    private static Command job(int ranks, String port, String... flags) {
        Testbed.requireRoot();
        Testbed.requirePrograms("ip", "ss", "unshare");
        return Command.of(
                        "unshare",
                        "--net",
                        "--mount",
                        "sh",
                        "-ec",
                        NETWORK,
                        "sh",
                        Testbed.bin("mpirun"),
                        "-np",
                        "" + ranks)
                .with(flags)
                .java(Program.class, port);
    }

    private static List<String> listeners(Command job) {
        Result result = job.run().assertHealthy();
        return result.outLines().stream()
                .map(line -> line.split(" +", -1)[3].replaceAll("^\\[::ffff:|]?:\\d+$", ""))
                .toList();
    }

    /** Opens a port, perhaps at one address, and prints the listening sockets. */
    public static final class Program {
        private Program() {}

        public static void main(String[] args) throws MPIException {
            MPI.Init(args);
            if (!args[0].equals("none")) {
                Intracomm.openPort(args[0].equals("port") ? MPI.INFO_NULL : Child.info("ip_address", args[0]));
            }
            System.out.print(Command.of("ss", "-Hltn").run().out());
            MPI.Finalize();
        }
    }
}
