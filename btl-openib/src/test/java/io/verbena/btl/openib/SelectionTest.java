package io.verbena.btl.openib;

import static io.verbena.btl.openib.fake.FakePort.infiniband;
import static io.verbena.btl.openib.fake.FakePort.roce;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.btl.openib.fake.FakeHost;
import io.verbena.btl.openib.fake.FakePort;
import io.verbena.mca.VerbenaException;
import io.verbena.spi.btl.Btl;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which ports a rank takes. */
class SelectionTest extends FakeJob {
    private FakeHost mixedHost(String name) {
        return fabric.host(name)
                .hca("mthca10", infiniband(SUBNET))
                .hca("mthca1", infiniband(SUBNET), infiniband(SUBNET).state("DOWN"))
                .hca("mthca0", infiniband(SUBNET), infiniband(SUBNET));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            if_include=                  | mthca0:1 mthca0:2 mthca1:1 mthca10:1
            if_include=mthca0:1,mthca1   | mthca0:1 mthca1:1
            if_include= mthca10 , mthca0:2 | mthca0:2 mthca10:1
            if_exclude=mthca1            | mthca0:1 mthca0:2 mthca10:1
            if_exclude=mthca0:2,mthca10  | mthca0:1 mthca1:1
            max_btls=3                   | mthca0:1 mthca0:2 mthca1:1
            max_num_hcas=2               | mthca0:1 mthca0:2 mthca1:1
            """)
    void takesTheActivePortsThatAreAllowed(String setting, String ports) {
        set(setting);
        FakeHost host = mixedHost("a");
        Rank rank = start(host);
        assertThat(String.join(" ", rank.ports())).isEqualTo(ports);
        assertThat(rank.warnings).isEmpty();
        assertThat(host.opened)
                .allSatisfy(device -> assertThat(ports).contains(device.info().name() + ":"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            if_include=mthca0 if_exclude=mthca1 | are both set
            ipaddr_include=10.0.0.0/8 ipaddr_exclude=10.1.0.0/16 | are both set
            cpc_include=udcm cpc_exclude=rdmacm | are both set
            if_include=mthca0:0          | counted from 1
            if_exclude=mthca0:one        | device:port
            ipaddr_include=10.0.0.0/33   | IPv4 networks
            ipaddr_include=example       | IPv4 networks
            max_num_hcas=0               | btl_openib_max_num_hcas
            map_num_procs_per_hca=0      | btl_openib_map_num_procs_per_hca
            max_btls=0                   | btl_openib_max_btls
            cpc_include=pigeon           | udcm and rdmacm
            cpc_exclude=udcm,rdmacm      | leaves udcm or rdmacm
            """)
    void refusesSettingsThatCannotBeMet(String pairs, String text) {
        set(pairs.split(" "));
        assertThatThrownBy(() -> start(mixedHost("a")))
                .isInstanceOf(VerbenaException.class)
                .hasMessageContaining(text);
    }

    @Test
    void listsThePortsBesideANameThatDoesNotExist() {
        set("if_include=mthca0,mthca2,mthca10:2");
        assertThat(start(mixedHost("a")).warnings)
                .singleElement()
                .asString()
                .contains("names mthca2,mthca10:2,", "host a", "mthca0:1,mthca0:2,mthca1:1,mthca1:2,mthca10:1");
    }

    @Test
    void warnsOnceOfDevicesWithNoActivePort() {
        FakeHost host = fabric.host("a")
                .hca("mlx5_0", infiniband(SUBNET).state("DOWN"))
                .hca("mlx5_1", infiniband(SUBNET).state("INIT"));
        Rank rank = start(host);
        assertThat(rank.modules).isEmpty();
        assertThat(rank.warnings).singleElement().asString().contains("mlx5_0:1 is DOWN", "mlx5_1:1 is INIT");
        assertThat(host.opened).isEmpty();
    }

    @Test
    void passesOverADeviceWithoutReliableConnectionsInSilence() {
        FakeHost host = fabric.host("a").hca("efa_0", infiniband(SUBNET).maxMessage(8192));
        host.reliableConnections = false;
        Rank rank = start(host);
        assertThat(rank.modules).isEmpty();
        assertThat(rank.warnings).isEmpty();
        assertThat(host.opened).isEmpty();
        stop();
        set("/btl=openib");
        assertThat(start(host).warnings).singleElement().asString().contains("efa_0:1 makes no reliable connections");
    }

    @Test
    void standsAsideIfNoPortCanBeOpened() {
        FakeHost host = mixedHost("a");
        host.datagrams = false;
        Rank rank = start(host);
        assertThat(rank.modules).isEmpty();
        assertThat(rank.warnings).singleElement().asString().contains("mthca0:1 cannot be opened", "runs without it");
        assertThat(host.opened).isEmpty();
    }

    /** The rank may run on the CPUs of node 0 alone, and only mlx5_0 is there. */
    @ParameterizedTest
    @CsvSource({
        "map_by=auto, 0 2",
        "map_by=numa, 0",
        "map_by=name, 0 1 2",
        "ignore_locality=1, 0 1 2",
        "max_num_hcas=2, 0 1"
    })
    void takesTheNearestHcasOfEachSubnet(String setting, String hcas) {
        write("sys/devices/system/cpu/online", "0-2047");
        write("sys/devices/system/node/online", "0-1");
        write("sys/devices/system/node/node0/cpulist", "0-1023");
        write("sys/devices/system/node/node0/distance", "10 20");
        write("sys/devices/system/node/node1/cpulist", "1024-2047");
        for (int hca = 0; hca < 3; hca++) {
            write("sys/class/infiniband/mlx5_" + hca + "/device/numa_node", hca == 0 ? "0" : "1");
        }
        set(setting, "/hwloc_base_sysfs_root=" + folder.resolve("sys"));
        Rank rank = start(fabric.host("a")
                .hca("mlx5_0", infiniband(SUBNET))
                .hca("mlx5_1", infiniband(SUBNET))
                .hca("mlx5_2", infiniband(OTHER_SUBNET)));
        assertThat(String.join(" ", rank.ports()).replaceAll("mlx5_|:1", "")).isEqualTo(hcas);
    }

    @Test
    void isSilentWithNoDeviceUnlessAskedFor() {
        assertThat(start(fabric.host("a")).warnings).isEmpty();
        stop();
        set("/btl=openib");
        assertThat(start(fabric.host("a")).warnings).singleElement().asString().contains("lists no device");
    }

    @Test
    void warnsOfSeveralPortsOnTheFactoryPrefixInTheSameWordsEverywhere() {
        long factory = FakePort.FACTORY_PREFIX;
        start(
                fabric.host("a").hca("mlx5_0", infiniband(factory), infiniband(factory)),
                fabric.host("b")
                        .hca("mlx4_0", infiniband(factory))
                        .hca("mlx5_1", infiniband(factory))
                        .hca("mlx5_2", infiniband(factory)),
                fabric.host("c").hca("mlx5_0", infiniband(factory), infiniband(SUBNET)));
        assertThat(ranks.get(0).warnings).singleElement().asString().contains("factory-default");
        assertThat(ranks.get(1).warnings).isEqualTo(ranks.get(0).warnings);
        assertThat(ranks.get(2).warnings).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "ipaddr_include=10.2.0.0/16, mlx5_1:1",
        "ipaddr_exclude=10.2.0.1, mlx5_0:1 mlx5_2:1",
        "allow_ib=0, mlx5_0:1 mlx5_1:1",
        "device_type=iwarp, ''",
        "device_type=infiniband, mlx5_0:1 mlx5_1:1 mlx5_2:1",
        "pkey=0x8005, mlx5_2:1"
    })
    void filtersByAddressProtocolAndPartition(String setting, String ports) {
        set(setting);
        Rank rank = start(fabric.host("a")
                .hca("mlx5_0", roce("10.1.0.1"))
                .hca("mlx5_1", roce("10.2.0.1"))
                .hca("mlx5_2", infiniband(SUBNET).pkeys(0xffff, 5)));
        assertThat(String.join(" ", rank.ports())).isEqualTo(ports);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2  | 3  | 1,2 1,2 1,2 10,11 10,11 10,11 12
            2  | 1  | 1,2 10,11 12 1,2 10,11 12 1,2
            1  | 2  | 1 1 2 2 10 10 11
            3  | -1 | 1,2,10 1,2,10 1,2,10 1,2,10 1,2,10 1,2,10 1,2,10
            -1 | 1  | 1,2,10,11,12 1,2,10,11,12 1,2,10,11,12 1,2,10,11,12 1,2,10,11,12 1,2,10,11,12 1,2,10,11,12
            """)
    void dealsGroupsOfHcasInNameOrder(int groupSize, int ranksPerGroup, String expected) {
        set("max_num_hcas=" + groupSize, "map_num_procs_per_hca=" + ranksPerGroup);
        FakeHost host = fabric.host("a").hca("mlx5_0", infiniband(SUBNET).state("DOWN"));
        List.of(12, 10, 2, 11, 1).forEach(number -> host.hca("mlx5_" + number, infiniband(SUBNET)));
        start(Collections.nCopies(7, host).toArray(FakeHost[]::new));
        assertThat(ranks.stream().map(rank -> String.join(",", rank.ports()).replaceAll("mlx5_|:1", "")))
                .containsExactly(expected.split(" "));
    }

    @ParameterizedTest
    @CsvSource({
        "aaabbb, 1, 1",
        "ababab, 1, 1",
        "aaabbb, 1, 2",
        "ababab, 1, 2",
        "aaabbb, 2, 1",
        "ababab, 3, 2",
        "ababab, 1, -1"
    })
    void leavesNoRankWithoutAnHcaBySlotOrByNode(String placement, int groupSize, int ranksPerGroup) {
        set("max_num_hcas=" + groupSize, "map_num_procs_per_hca=" + ranksPerGroup, "receive_queues=P,1024,8");
        Map<String, FakeHost> hosts = new HashMap<>();
        for (String name : List.of("a", "b")) {
            hosts.put(
                    name,
                    fabric.host(name)
                            .hca("mthca0", infiniband(SUBNET))
                            .hca("mthca1", infiniband(SUBNET), infiniband(SUBNET)));
        }
        start(placement
                .chars()
                .mapToObj(name -> hosts.get(Character.toString(name)))
                .toArray(FakeHost[]::new));
        for (Rank rank : ranks) {
            boolean second = ranksPerGroup > 0 && rank.context.hosts().localRank() / ranksPerGroup % 2 == 1;
            assertThat(String.join(" ", rank.ports()))
                    .isEqualTo(
                            groupSize > 1 ? "mthca0:1 mthca1:1 mthca1:2" : second ? "mthca1:1 mthca1:2" : "mthca0:1");
            ranks.forEach(peer -> assertThat(rank.to(peer.rank()).isEmpty()).isEqualTo(peer.equals(rank)));
        }
        exchange(8);
    }

    @Test
    void failsOnlyIfForkSupportIsRequired() {
        FakeHost host = mixedHost("a");
        host.forkSupport = false;
        assertThat(start(host).modules).isNotEmpty();
        set("want_fork_support=1");
        assertThatThrownBy(() -> start(host)).hasMessageContaining("requires fork support");
    }

    @Test
    void weighsPortsByTheMostSpecificBandwidth() {
        set("bandwidth_mthca0=400", "bandwidth_mthca0:2=100");
        assertThat(start(mixedHost("a")).modules)
                .extracting(Btl::bandwidth)
                .containsExactly(400L, 100L, 100_000L, 100_000L);
    }

    @Test
    void standsAsideIfItsLibraryCannotBeLoaded() {
        FakeHost host = mixedHost("a");
        host.loadable = false;
        Rank rank = start(host);
        assertThat(rank.modules).isEmpty();
        assertThat(rank.warnings).singleElement().asString().contains("host a", "cannot be loaded", "runs without it");
        set("/btl=openib");
        assertThatThrownBy(() -> start(host)).hasMessageContainingAll("host a", "cannot be loaded", "Install it.");
    }
}
