package io.verbena.btl.openib;

import static io.verbena.btl.openib.fake.FakePort.infiniband;
import static io.verbena.btl.openib.fake.FakePort.iwarp;
import static io.verbena.btl.openib.fake.FakePort.roce;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.btl.openib.fake.FakeFabric;
import io.verbena.btl.openib.fake.FakeHost;
import io.verbena.btl.openib.verbs.AddressVector;
import io.verbena.btl.openib.verbs.PortInfo;
import io.verbena.btl.openib.verbs.QueuePair;
import io.verbena.spi.btl.Btl;
import io.verbena.spi.btl.Endpoint;
import io.verbena.spi.contract.InProcessRank;
import io.verbena.spi.job.Job;
import io.verbena.spi.job.Peer;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How ports pair up, and on what resolver they connect. */
class ConnectingTest extends FakeJob {
    private List<AddressVector> routesFrom(String host) {
        return fabric.joints.stream()
                .filter(joint -> joint.host().equals(host))
                .map(FakeFabric.Joint::route)
                .distinct()
                .toList();
    }

    private FakeHost withLmc(String name, int lmc) {
        return fabric.host(name).hca("mlx5_0", infiniband(SUBNET).lmc(lmc));
    }

    @Test
    void connectsOnFirstUse() {
        Rank first = startPair();
        assertThat(first.to(1)).hasSize(1);
        turn();
        assertThat(fabric.joints).isEmpty();
        exchange(0, 65_536);
        assertThat(first.counter("connections")).isEqualTo(1);
    }

    @Test
    void pairsPortsBySubnetWhenHostsHaveDifferentNumbers() {
        Rank first = start(
                fabric.host("a")
                        .hca("mlx5_0", infiniband(SUBNET), infiniband(OTHER_SUBNET))
                        .hca("mlx5_1", infiniband(SUBNET), infiniband(OTHER_SUBNET + 1)),
                fabric.host("b")
                        .hca("mlx5_0", infiniband(OTHER_SUBNET), infiniband(OTHER_SUBNET))
                        .hca("mlx5_1", infiniband(SUBNET)));
        assertThat(first.to(1))
                .extracting(path -> path.btl().port().orElseThrow())
                .containsExactly("mlx5_0:1", "mlx5_0:2");
        assertThat(ranks.get(1).to(0))
                .extracting(path -> path.btl().port().orElseThrow())
                .containsExactly("mlx5_0:1", "mlx5_1:1");
        exchange(8);
        assertThat(ByteBuffer.wrap(ranks.get(1).context.self().card().get("ib_subnets"))
                        .asLongBuffer())
                .isEqualTo(LongBuffer.wrap(new long[] {OTHER_SUBNET, OTHER_SUBNET, SUBNET}));
    }

    @ParameterizedTest
    @CsvSource({"rroce_enable=0, 0", "rroce_enable=1, 1", "allow_different_subnets=1, 1"})
    void joinsDifferentSubnetsOnlyIfTold(String setting, int paths) {
        set(setting, "/btl=openib");
        Rank first = start(
                fabric.host("a").hca("mlx5_0", roce("10.1.0.1")),
                fabric.host("b").hca("mlx5_0", roce("10.2.0.1")));
        assertThat(first.to(1)).hasSize(paths);
        assertThat(first.warnings).hasSize(1 - paths).allMatch(text -> text.contains("cannot join hosts a ("));
        exchange(8);
    }

    @ParameterizedTest
    @CsvSource({
        "gid_index=auto, 3, ROCE_V2",
        "gid_index=2, 2, ROCE_V1",
        "gid_index=0, 0, ROCE_V1",
        "ipaddr_include=10.7.0.0/16, 5, ROCE_V2"
    })
    void picksTheVersionAndVlanOfRoce(String setting, int index, PortInfo.Protocol protocol) {
        set(setting);
        start(
                fabric.host("a").hca("mlx5_0", roce("10.1.0.1", "10.7.0.1")),
                fabric.host("b").hca("mlx5_0", roce("10.1.0.2", "10.7.0.2")));
        exchange(8);
        assertThat(routesFrom("a"))
                .singleElement()
                .extracting(
                        route -> route.source().index(),
                        route -> route.destination().protocol())
                .containsExactly(index, protocol);
    }

    @Test
    void givesConnectionsTheUsersAttributesAndTheSmallerMtu() {
        set(
                "ib_service_level=5",
                "pkey=9",
                "ib_timeout=14",
                "ib_retry_count=3",
                "ib_min_rnr_timer=2",
                "receive_queues=P,128,8:S,1024,8");
        start(
                fabric.host("a").hca("mlx5_0", infiniband(SUBNET).pkeys(0xffff, 9, 0x8009)),
                fabric.host("b").hca("mlx5_0", infiniband(SUBNET).pkeys(0x8009).mtu(2048)));
        exchange(8, 1000);
        assertThat(fabric.joints)
                .filteredOn(joint -> joint.host().equals("a"))
                .allMatch(joint ->
                        joint.route().serviceLevel() == 5 && joint.shape().pkeyIndex() == 2)
                .extracting(FakeFabric.Joint::reliability)
                .containsExactly(
                        new QueuePair.Reliability(2048, 14, 3, 0, 2, 16),
                        new QueuePair.Reliability(2048, 14, 3, 7, 2, 16));
    }

    @ParameterizedTest
    @ValueSource(strings = {"S", "X"})
    void addressesAVirtualFunctionByItsGid(String kind) {
        set("receive_queues=" + kind + ",1024,8");
        start(fabric.host("a").hca("mlx5_0", infiniband(SUBNET).needsGlobalRoute()), withLmc("b", 0), withLmc("c", 0));
        exchange(8);
        assertThat(routesFrom("b")).extracting(route -> route.global() != null).containsExactly(true, false);
    }

    @Test
    void reachesAPeerBehindARouter() {
        set("allow_different_subnets=1");
        fabric.routed = true;
        start(withLmc("a", 0), fabric.host("b").hca("mlx5_0", infiniband(OTHER_SUBNET)));
        exchange(8, 60_000);
        assertThat(routesFrom("a"))
                .singleElement()
                .extracting(AddressVector::serviceLevel)
                .isEqualTo(FakeFabric.ROUTED_LEVEL);
    }

    @Test
    void saysWhenNoRouterJoinsTwoSubnets() {
        set("allow_different_subnets=1");
        start(withLmc("a", 0), fabric.host("b").hca("mlx5_0", infiniband(OTHER_SUBNET)));
        assertThatThrownBy(() -> exchange(8))
                .hasMessageContainingAll("could not get the route", "btl_openib_allow_different_subnets");
    }

    @Test
    void takesAPartitionOfWhichThePortIsAFullMember() {
        start(
                fabric.host("a").hca("mlx5_0", infiniband(SUBNET).pkeys(0x7fff, 0, 0x8003)),
                fabric.host("b").hca("mlx5_0", infiniband(SUBNET).pkeys(0x7fff, 0x8000, 5, 0x8003)));
        assertThat(ranks.getFirst().to(1)).hasSize(1);
        exchange(8);
    }

    @Test
    void leavesTwoLimitedMembersToAnotherTransport() {
        set("/btl=openib");
        Rank first = start(
                fabric.host("a").hca("mlx5_0", infiniband(SUBNET).pkeys(0x7fff)),
                fabric.host("b").hca("mlx5_0", infiniband(SUBNET).pkeys(0x7fff)));
        assertThat(first.to(1)).isEmpty();
        assertThat(first.warnings).singleElement().asString().contains("pkey 0x7fff", "full member", "btl_openib_pkey");
    }

    @Test
    void namesTheDevicesLimitOnQueuePairs() {
        FakeHost a = fabric.host("a");
        a.maxQueuePairs = 6;
        start(a.hca("mlx5_0", infiniband(SUBNET)), withLmc("b", 0), withLmc("c", 0));
        assertThatThrownBy(() -> exchange(8))
                .hasMessageContainingAll("mlx5_0 has run out of queue pairs", "6 (max_qp)", "XRC");
    }

    @Test
    void keepsSpareLidsAndCapsReadsAsOpenMpisParametersSay() {
        set("enable_apm_over_lmc=2", "receive_queues=P,1024,8", "ib_max_rdma_dst_ops=4");
        assertThat(start(withLmc("a", 2), withLmc("b", 2)).to(1)).hasSize(3);
        exchange(8);
        assertThat(fabric.joints).allMatch(joint -> joint.reliability().readDepth() == 4);
    }

    @Test
    void outlastsLostDatagrams() {
        fabric.datagramLoss = 1;
        Rank first = startPair();
        assertThat(offer(first, first.to(1).getFirst(), 8)).isFalse();
        turn();
        assertThat(fabric.joints).isEmpty();
        fabric.datagramLoss = 0.3;
        exchange(8);
    }

    @Test
    void endsTheJobIfThePeerNeverAnswers() {
        set("connect_timeout_ms=100");
        fabric.datagramLoss = 1;
        startPair();
        assertThatThrownBy(() -> exchange(8))
                .isInstanceOf(InProcessRank.Abort.class)
                .hasMessageContaining("did not answer a request to connect in 100 ms");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void connectsIwarpWhicheverRankSendsFirst(int sender) {
        start(
                fabric.host("a").hca("cxgb4_0", iwarp("10.1.0.1")),
                fabric.host("b").hca("cxgb4_0", iwarp("10.1.0.2")));
        Rank first = ranks.get(sender);
        until(() -> offer(first, first.to(1 - sender).getFirst(), 8));
        chatter(new Random(sender), 2000);
        assertAllArrives();
        assertThat(fabric.joints)
                .isNotEmpty()
                .allMatch(joint -> joint.route() == null && joint.shape().shared() == null);
    }

    @Test
    void refusesSharedQueuesOnIwarp() {
        set("receive_queues=S,65536,64");
        assertThatThrownBy(() -> start(fabric.host("a").hca("cxgb4_0", iwarp("10.1.0.1"))))
                .hasMessageContaining("only P queues");
    }

    @ParameterizedTest
    @CsvSource({"1, 1, 1, 1", "0, 1, 4, 4", "2, 1, 2, 2", "8, 1, 4, 4", "2, 3, 6, 2"})
    void makesAModuleForEachLid(int maxLmc, int perLid, int modules, int lids) {
        set("max_lmc=" + maxLmc, "btls_per_lid=" + perLid, "receive_queues=P,1024,8");
        Rank first = start(withLmc("a", 2), withLmc("b", 2));
        assertThat(first.to(1)).hasSize(modules);
        exchange(8);
        assertThat(routesFrom("a").stream().map(AddressVector::sourceLidOffset).distinct())
                .hasSize(lids);
        assertThat(routesFrom("a").stream().map(AddressVector::destinationLid).distinct())
                .hasSize(lids);
    }

    @Test
    void pairsPortsWithDifferentLmc() {
        set("max_lmc=0", "receive_queues=P,1024,8");
        assertThat(start(withLmc("a", 3), withLmc("b", 1)).to(1)).hasSize(2);
        exchange(8);
    }

    /** Short messages take a pair's first path, and switches route by the destination's LID alone. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void startsDifferentPairsOfRanksOnDifferentLids(boolean downwards) {
        set("max_lmc=0", "receive_queues=P,1024,8");
        FakeHost a = withLmc("a", 2);
        FakeHost b = withLmc("b", 2);
        start(a, a, a, a, b, b, b, b);
        for (int low = 0; low < 4; low++) {
            Rank from = ranks.get(downwards ? low + 4 : low);
            Endpoint path = from.to(downwards ? low : low + 4).getFirst();
            until(() -> offer(from, path, 8));
        }
        assertAllArrives();
        assertThat(routesFrom(downwards ? "b" : "a").stream()
                        .map(AddressVector::destinationLid)
                        .distinct())
                .hasSize(4);
    }

    @Test
    void asksForEachPathsServiceLevelOnce() {
        set("ib_path_record_service_level=1", "max_lmc=0", "receive_queues=P,128,8:P,1024,8");
        fabric.administrator = (source, destination) -> 1 + (source + 2 * destination) % 8;
        FakeHost a = withLmc("a", 1);
        start(a, withLmc("b", 1));
        exchange(8, 1000);
        assertThat(fabric.pathQueries).hasSize(4).doesNotHaveDuplicates();
        assertThat(routesFrom("a"))
                .hasSize(2)
                .allMatch(route -> route.serviceLevel()
                        == fabric.administrator.applyAsInt(
                                a.lid("mlx5_0", 1) + route.sourceLidOffset(), route.destinationLid()));
    }

    @Test
    void getsTheServiceLevelForAnOrdinaryUser() {
        set("ib_path_record_service_level=1", "max_lmc=0", "receive_queues=P,128,8:P,1024,8");
        fabric.administrator = (_, _) -> 6;
        FakeHost[] hosts = {withLmc("a", 1), withLmc("b", 1)};
        hosts[0].privileged = false;
        hosts[1].privileged = false;
        start(hosts);
        exchange(8, 1000);
        assertThat(routesFrom("a"))
                .singleElement()
                .extracting(AddressVector::serviceLevel)
                .isEqualTo(6);
        assertThat(fabric.pathQueries).hasSize(2);
    }

    @Test
    void saysWhenNoAdministratorAnswers() {
        set("ib_path_record_service_level=1");
        startPair();
        assertThatThrownBy(() -> exchange(8))
                .hasMessageContainingAll(
                        "service level",
                        "rank 0 on host a",
                        "rank 1 on host b",
                        "no answer",
                        "btl_openib_ib_path_record_service_level");
    }

    /** Starts two jobs of one rank, and returns the first's connected path to the second. */
    private Endpoint pathToAnotherJob() {
        start(fabric.host("a").hca("mlx5_0", infiniband(SUBNET)));
        start(fabric.host("b").hca("mlx5_0", infiniband(SUBNET)));
        introduce(ranks.get(1), ranks.get(0));
        Endpoint path = ranks.get(0).modules.getFirst().endpoint(introduce(ranks.get(0), ranks.get(1)));
        until(() -> offer(ranks.get(0), path, 8));
        return path;
    }

    private static Peer introduce(Rank host, Rank guest) {
        Job job = guest.context.self().job();
        host.context.peers().addJob(job.id(), job.secret(), 1);
        Peer peer = host.context.peers().find(job.id(), 0);
        peer.learn(guest.context.self().card());
        return peer;
    }

    /** A device takes half a minute to find that a peer has gone. */
    @Test
    void hasNothingToAskOfAnotherJobThatHasEnded() {
        Btl module = pathToAnotherJob().btl();
        for (int count = 0; count < 100; count++) {
            turn();
        }
        assertThat(ranks.get(1).received).hasSize(1);
        ranks.removeLast().modules.forEach(Btl::close);
        module.expectDisconnects();
        assertThat(module.isFlushed()).isTrue();
    }

    @Test
    void doesNotWaitForTheRetriesToAJobThatHasFinalized() {
        fabric.retryNanos = Long.MAX_VALUE;
        Endpoint path = pathToAnotherJob();
        path.peer().job().countUser(1);
        until(() -> ranks.get(1).received.size() == 1
                && ranks.get(1).counter("connections") == 1
                && path.btl().isFlushed());
        for (int count = 0; count < 100; count++) {
            turn();
        }
        ranks.removeLast().modules.forEach(Btl::close);
        assertThat(offer(ranks.getFirst(), path, 8)).isTrue();
        path.btl().expectDisconnects();
        until(path.btl()::isFlushed);
        assertThat(ranks.getFirst().warnings).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"0, false", "1, true"})
    void outlivesAnotherJobThatEndsBeforeItAcknowledges(int communicators, boolean finalizing) {
        Endpoint path = pathToAnotherJob();
        path.peer().job().countUser(communicators);
        ranks.removeLast().modules.forEach(Btl::close);
        if (finalizing) {
            path.btl().expectDisconnects();
        }
        until(path.btl()::isFlushed);
        assertThat(ranks.getFirst().warnings).isEmpty();
    }

    @Test
    void endsWithAnotherJobThatIsStillNeeded() {
        Endpoint path = pathToAnotherJob();
        path.peer().job().countUser(1);
        ranks.removeLast().modules.forEach(Btl::close);
        assertThatThrownBy(() -> until(path.btl()::isFlushed)).isInstanceOf(InProcessRank.Abort.class);
    }
}
