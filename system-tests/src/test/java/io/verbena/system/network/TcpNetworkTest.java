package io.verbena.system.network;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.system.harness.Command;
import io.verbena.system.harness.Result;
import io.verbena.system.harness.Testbed;
import java.util.List;
import org.junit.jupiter.api.Test;

/** TCP between two hosts of the test cluster that have more interfaces than are good for them. */
class TcpNetworkTest {
    /**
     * Besides eth0, each host gets: docker0, with the same address; dead0, on a common subnet that swallows everything;
     * rail0, which works, also for IPv6; and routed0, whose ends are on different subnets.
     */
    private static final String WIRE_AND_RUN = """
            for name in rail0 routed0; do ssh n2 ip link add $name type veth peer name $name netns $$; done
            for n in 1 2; do
                ssh n$n ip -batch - <<END
            link add docker0 up type veth peer name stub0
            link add dead0 up type veth peer name stub1
            link set stub0 up
            link set stub1 up
            link set rail0 up
            link set routed0 up
            address add 172.17.0.1/16 dev docker0
            address add 10.66.0.$n/24 dev dead0
            neighbour add 10.66.0.$((3 - n)) lladdr 02:00:00:00:00:66 dev dead0
            address add 10.78.0.$n/24 dev rail0
            address add fd77::$n/64 dev rail0 nodad
            address add 10.8$n.0.1/24 dev routed0
            route add 10.8$((3 - n)).0.0/24 dev routed0
            END
            done
            "$@"
            for name in eth0 rail0 routed0; do
                [ "$(cat /sys/class/net/$name/statistics/tx_bytes)" -lt 1000000 ] || echo "carried by $name"
            done
            """;

    private static Result run(String... settings) {
        Testbed.requireRoot();
        Testbed.requirePrograms("ip", "sshd", "ssh", "tini");
        Command command = Command.of(
                Testbed.ROOT.resolve("testbed/cluster").toString(),
                "sh",
                "-ec",
                WIRE_AND_RUN,
                "sh",
                Testbed.bin("mpirun"),
                "--host",
                "n1,n2");
        for (String setting : settings) {
            command.with("--mca").with(setting.split("=", 2));
        }
        return command.java(Traffic.class).run();
    }

    private static List<String> carriers(Result result) {
        assertThat(result.status()).as("%s", result).isZero();
        return result.outLines().stream()
                .filter(line -> line.startsWith("carried by "))
                .map(line -> line.substring(11))
                .toList();
    }

    @Test
    void stripesOverThePairsThatConnectOnPortsOfTheRange() {
        Result result = run("btl_tcp_port_min_v4=41000", "btl_tcp_port_range_v4=1", "btl_base_verbose=40");
        assertThat(carriers(result)).containsExactly("eth0", "rail0");
        assertThat(result.err()).contains("listening on 10.78.0.2 port 41000");
    }

    @Test
    void runsQuietlyOnIpv6() {
        assertThat(carriers(run("btl_tcp_disable_family=4").assertHealthy())).containsExactly("rail0");
    }

    @Test
    void takesARoutedPathWhenTheCommonSubnetLeadsNowhere() {
        assertThat(carriers(run("btl_tcp_if_exclude=eth0,rail0", "btl_tcp_fallback_delay_ms=100")
                        .assertHealthy()))
                .containsExactly("routed0");
    }

    @Test
    void saysWhatWasTriedWhenNothingConnects() {
        run("btl_tcp_if_include=docker0,10.66.0.0/16", "btl_tcp_connect_timeout=1", "mpi_peer_loss_grace_ms=0")
                .assertFailed(1, "cannot connect to rank", "from dead0: no answer in 1 s", "btl_tcp_if_include");
    }
}
