package io.verbena.btl.openib;

import static io.verbena.btl.openib.fake.FakePort.iwarp;
import static io.verbena.btl.openib.fake.FakePort.roce;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.btl.openib.fake.FakeFabric;
import io.verbena.btl.openib.fake.FakeHost;
import io.verbena.platform.memory.Memory;
import io.verbena.spi.btl.Endpoint;
import io.verbena.spi.btl.Rdma;
import io.verbena.spi.btl.Registration;
import io.verbena.spi.contract.InProcessRank;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Links that go down and come back, and requests to connect that fail. */
class RecoveryTest extends FakeJob {
    /** The methods of connecting, and queues, that the seeds take in turn. */
    private static final List<String> WAYS = List.of(
            "cpc_include=udcm receive_queues=S,128,16:S,4096,16",
            "cpc_include=rdmacm receive_queues=P,128,8:P,4096,8",
            "cpc_include=udcm receive_queues=X,128,16:X,4096,16");

    private FakeHost host(String name, int number, int ports) {
        FakeHost host = fabric.host(name);
        for (int port = 0; port < ports; port++) {
            host.hca("mlx5_" + port, roce("10." + port + ".0." + number));
        }
        return host;
    }

    private void turns(int count) {
        for (int turn = 0; turn < count; turn++) {
            turn();
        }
    }

    /** Offers without waiting, so that fragments are in flight and no more are taken. */
    private void offerSome(Random random) {
        for (int count = 0; count < 200; count++) {
            Rank from = ranks.get(random.nextInt(ranks.size()));
            List<Endpoint> paths = from.to((from.rank() + 1 + random.nextInt(ranks.size() - 1)) % ranks.size());
            offer(from, paths.get(random.nextInt(paths.size())), random.nextInt(4096) >> random.nextInt(8));
            turns(random.nextInt(2));
        }
    }

    private boolean allPathsAreUsable() {
        return ranks.stream()
                .allMatch(from -> ranks.stream()
                        .allMatch(to -> from.to(to.rank()).stream().allMatch(Endpoint::isUsable)));
    }

    @Test
    void leavesAFlapOfTheOnlyPortToTheDevicesRetries() {
        fabric.retryNanos = Long.MAX_VALUE;
        FakeHost a = host("a", 1, 1);
        Rank first = start(a, host("b", 2, 1));
        exchange(8);
        a.cut("mlx5_0", 1, true);
        offerSome(new Random(1));
        a.mend("mlx5_0", 1);
        exchange(8, 60_000);
        assertThat(total("paths_lost")).isZero();
        assertThat(first.warnings)
                .satisfiesExactly(
                        down -> assertThat(down).contains("mlx5_0:1 of host a went down", "35 s"),
                        up -> assertThat(up).contains("is back"));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void losesAndRepeatsNothingThroughFlapsAndUsesEveryPortAgain(int ports) {
        long regained = 0;
        for (int seed = 0; seed < 18; seed++) {
            Random random = new Random(seed * 7919L + ports);
            fabric = new FakeFabric(seed);
            fabric.retryNanos = Long.MAX_VALUE;
            set(WAYS.get(seed % WAYS.size()).split(" "));
            set("use_message_coalescing=" + random.nextInt(2));
            FakeHost[] hosts = {host("a", 1, ports), host("b", 2, ports)};
            for (FakeHost host : hosts) {
                host.failsAtOnce = random.nextInt(4) > 0;
                host.ordersWrites = random.nextBoolean();
            }
            start(hosts[0], hosts[0], hosts[1], hosts[1]);
            for (int flap = 0; flap < 3; flap++) {
                FakeHost host = hosts[random.nextInt(2)];
                String device = "mlx5_" + random.nextInt(ports);
                offerSome(random);
                host.cut(device, 1, true);
                offerSome(random);
                host.mend(device, 1);
            }
            chatter(random, 100);
            assertAllArrives();
            until(this::allPathsAreUsable);
            exchange(8, 4096);
            regained += total("paths_regained");
            stop();
        }
        assertThat(regained).isPositive();
    }

    @Test
    void freesWhatABrokenConnectionHad() {
        set("receive_queues=P,128,8:P,4096,8", "eager_rdma_threshold=1", "max_eager_rdma=1");
        fabric.retryNanos = Long.MAX_VALUE;
        FakeHost a = host("a", 1, 1);
        a.failsAtOnce = true;
        Rank first = start(a, host("b", 2, 1));
        List<Long> bytes = new ArrayList<>();
        for (int flap = 1; flap <= 4; flap++) {
            exchange(8, 8);
            a.cut("mlx5_0", 1, true);
            assertThat(offer(first, first.to(1).getFirst(), 8)).isTrue();
            until(() -> first.counter("queue_pairs") == 0);
            a.mend("mlx5_0", 1);
            assertAllArrives();
            bytes.add(first.counter("buffer_bytes"));
        }
        assertThat(fabric.queuePairsOf(a)).isEqualTo(2);
        assertThat(first.counter("eager_rdma_rings")).isGreaterThanOrEqualTo(4);
        assertThat(bytes).containsOnly(bytes.getFirst());
    }

    @Test
    void failsATransferThatAFlapHasBrokenAndTakesTheNext() {
        fabric.retryNanos = Long.MAX_VALUE;
        FakeHost a = host("a", 1, 1);
        a.failsAtOnce = true;
        Endpoint path = start(a, host("b", 2, 1)).to(1).getFirst();
        exchange(8);
        Rdma rdma = path.btl().rdma();
        ByteBuffer target = ByteBuffer.allocateDirect(8);
        Registration far = ranks.get(1).modules.getFirst().rdma().register(Memory.of(target), 0, 8, true);
        Registration near = rdma.register(Memory.of(ByteBuffer.allocateDirect(8).putLong(0, 42)), 0, 8, true);
        List<Boolean> outcomes = new ArrayList<>();
        BooleanSupplier put =
                () -> rdma.put(path, near, 0, far.key(), far.address(), 8, (succeeded, _) -> outcomes.add(succeeded));
        a.cut("mlx5_0", 1, true);
        until(put);
        turns(100);
        assertThat(outcomes).as("before the peer has halted its end").isEmpty();
        a.mend("mlx5_0", 1);
        until(put);
        until(() -> outcomes.size() == 2);
        assertThat(outcomes).containsExactly(false, true);
        assertThat(target.getLong(0)).isEqualTo(42);
    }

    @Test
    void endsTheJobWhenThePortStaysDownForLongerThanTheRetriesTake() {
        set("ib_timeout=12");
        fabric.retryNanos = Long.MAX_VALUE;
        FakeHost a = host("a", 1, 1);
        a.failsAtOnce = true;
        start(a, host("b", 2, 1));
        exchange(8);
        a.cut("mlx5_0", 1, true);
        assertThatThrownBy(() -> exchange(8))
                .isInstanceOf(InProcessRank.Abort.class)
                .hasMessageContainingAll("port mlx5_0:1 went down", "No other path");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void asksAgainWithNewQueuePairsWhenRdmacmRejects(int sender) {
        FakeHost a = fabric.host("a").hca("cxgb4_0", iwarp("10.1.0.1"));
        start(a, fabric.host("b").hca("cxgb4_0", iwarp("10.1.0.2")));
        fabric.rejections = 2;
        Rank first = ranks.get(sender);
        until(() -> offer(first, first.to(1 - sender).getFirst(), 8));
        exchange(8, 60_000);
        until(() -> fabric.queuePairsOf(a) == 3);
        assertThat(ranks).allMatch(rank -> rank.warnings.isEmpty());
    }

    @Test
    void namesTheRejectionIfItNeverEnds() {
        set("connect_timeout_ms=120", "cpc_include=rdmacm");
        start(host("a", 1, 1), host("b", 2, 1));
        fabric.rejections = Integer.MAX_VALUE;
        assertThatThrownBy(() -> exchange(8)).hasMessageContainingAll("did not answer", "RDMA_CM_EVENT_REJECTED");
    }
}
