package io.verbena.btl.tcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.net.InterfaceFilter;
import io.verbena.platform.net.LocalAddress;
import io.verbena.platform.net.Subnet;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AddressChoiceTest {
    private static final List<LocalAddress> HOST = List.of(
            own("docker0", 1, "172.17.0.1/16"),
            own("eth0", 2, "10.0.0.1/24"),
            own("eth1", 3, "10.0.0.11/24"),
            own("eth10", 4, "10.1.128.1/17"),
            own("eth0", 2, "fd00::1/64"));

    private static LocalAddress own(String name, int index, String subnet) {
        return new LocalAddress(name, index, Subnet.parse(subnet));
    }

    private static TcpAddress theirs(int index, String address) {
        return new TcpAddress(new InetSocketAddress(InetAddress.ofLiteral(address), 9), index);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            include | eth1               | eth1
            include | eth                | eth0 eth1 eth10 eth0
            include | 10.1.255.0/17      | eth10
            include | 10.1.127.0/17      | ''
            include | fd00::/8, docker0  | docker0 eth0
            exclude | docker,10.0.0.0/24 | eth10 eth0
            exclude | 0.0.0.0/0          | eth0
            """)
    void listsSelectByNameAndNetwork(String kind, String list, String expected) {
        InterfaceFilter filter = InterfaceFilter.of(Settings.of(Map.of("btl_tcp_if_" + kind, list)));
        assertThat(String.join(
                        " ",
                        HOST.stream()
                                .filter(filter::allows)
                                .map(LocalAddress::interfaceName)
                                .toList()))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "10.0.0.0/33",
                "10.1/16",
                "eth0/24",
                "10.0.0.1",
                "fd00::1",
                "10.0.0.0/",
                "300.0.0.0/8",
                "eth0 eth1",
                "^eth0"
            })
    void malformedEntriesAreNamed(String entry) {
        assertThatThrownBy(() -> new TcpComponent().check(Settings.of(Map.of("btl_tcp_if_include", entry))))
                .isInstanceOf(VerbenaException.class)
                .hasMessageContaining("btl_tcp_if_include")
                .hasMessageContaining(entry);
    }

    @Test
    void bothListsAtOnceAreRefused() {
        assertThatThrownBy(() -> new TcpComponent()
                        .check(Settings.of(Map.of("btl_tcp_if_include", "a", "btl_tcp_if_exclude", "b"))))
                .hasMessageContaining("both set");
    }

    @Test
    void eachInterfaceIsPairedOnceAndOurOwnAddressesAreNeverTried() {
        TcpRoutes routes = TcpRoutes.between(
                HOST,
                HOST,
                List.of(
                        theirs(0, "127.0.0.1"),
                        theirs(1, "172.17.0.1"),
                        theirs(2, "10.0.0.2"),
                        theirs(3, "10.0.0.12"),
                        theirs(4, "192.168.0.2"),
                        theirs(2, "fd00::2")));
        assertThat(routes.preferred()).hasToString("[10.0.0.2 port 9 from eth0, 10.0.0.12 port 9 from eth1]");
        assertThat(routes.fallback()).hasToString("[192.168.0.2 port 9, fd00:0:0:0:0:0:0:2 port 9 from eth0]");
    }
}
