package io.verbena.btl.openib;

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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Fragments and transfers under scarce buffers, and over ports that fail. */
class TrafficTest extends FakeJob {
    private final List<Boolean> outcomes = new ArrayList<>();

    private final Rdma.Completion done = (succeeded, _) -> outcomes.add(succeeded);

    private FakeHost twoPorts(String name, int number) {
        return fabric.host(name)
                .hca("mlx5_0", roce("10.1.0." + number).maxMessage(100_000))
                .hca("mlx5_1", roce("10.2.0." + number));
    }

    private static Registration register(Endpoint path, ByteBuffer buffer) {
        return path.btl().rdma().register(Memory.of(buffer), 0, buffer.capacity(), true);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "use_eager_rdma=0",
                "receive_queues=P,128,4:P,4096,2,1 use_message_coalescing=1 use_eager_rdma=0",
                "use_eager_rdma=1 cpc_include=rdmacm",
                "receive_queues=P,4096,2,1 use_eager_rdma=0",
                "receive_queues=P,64,1,0:P,4096,3,1,1 eager_rdma_num=1",
                "receive_queues=P,128,256,192,128:P,8192,8 use_eager_rdma=0 signal_interval=1024",
                "receive_queues=S,4096,2,1 use_eager_rdma=0",
                "receive_queues=S,128,64,60,1,1,1:S,4096,16,8,4,2,1 max_inline_data=0",
                "receive_queues=X,128,16:X,4096,16 max_eager_rdma=1 eager_rdma_threshold=0",
                "receive_queues=P,4096,2,1,1,0 free_list_max=2 free_list_num=1 cq_size=1"
            })
    void deliversEveryFragmentOnce(String pairs) {
        set(pairs.split(" "));
        start(twoPorts("a", 1), twoPorts("b", 2), twoPorts("c", 3));
        chatter(new Random(pairs.hashCode()), 3000);
        assertAllArrives();
        assertThat(total("eager_rdma_sends") > 0).isEqualTo(!pairs.contains("use_eager_rdma=0"));
        assertThat(total("inline_sends") > 0).isEqualTo(!pairs.contains("max_inline_data=0"));
        assertThat(total("paths_lost")).isZero();
        assertThat(total("coalesced") > 0).isEqualTo(pairs.contains("coalescing"));
    }

    @Test
    void readsNoFrameBeforeItIsWholeOnADeviceThatReordersWrites() {
        FakeHost[] hosts = {twoPorts("a", 1), twoPorts("b", 2)};
        hosts[0].ordersWrites = false;
        start(hosts);
        chatter(new Random(1), 5000);
        assertAllArrives();
        assertThat(ranks.get(1).counter("eager_rdma_sends")).isGreaterThan(100);
    }

    @Test
    void givesRingsToTheFirstPeersThatAreBusy() {
        set("max_eager_rdma=1", "eager_rdma_threshold=4", "max_btls=1");
        Rank first = start(twoPorts("a", 1), twoPorts("b", 2), twoPorts("c", 3));
        exchange(8, 8, 8);
        assertThat(first.counter("eager_rdma_rings")).isZero();
        for (Rank sender : List.of(ranks.get(2), ranks.get(1))) {
            for (int count = 0; count < 10; count++) {
                until(() -> offer(sender, sender.to(0).getFirst(), 8));
                assertAllArrives();
            }
        }
        assertThat(ranks.get(2).counter("eager_rdma_sends")).isPositive();
        assertThat(ranks.get(1).counter("eager_rdma_sends")).isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void growsASharedQueueThatRunsLow(boolean resize) {
        set("receive_queues=S,1024,64,32,32,4,3", "use_eager_rdma=0", "enable_srq_resize=" + resize);
        startPair();
        chatter(new Random(1), 1000);
        assertAllArrives();
        assertThat(total("srq_growths") > 0).isEqualTo(resize);
    }

    @Test
    void refusesFragmentsThatAreLongerThanTheDevicesLargest() {
        set("max_send_size=128k");
        assertThatThrownBy(() -> start(twoPorts("a", 1)))
                .hasMessageContainingAll("mlx5_0:1", "100000", "btl_openib_max_send_size");
    }

    @Test
    void losesAndRepeatsNothingWhereverAPortFails() {
        long resent = 0;
        long duplicates = 0;
        for (int seed = 0; seed < 60; seed++) {
            Random random = new Random(31L * seed);
            fabric = new FakeFabric(seed);
            set(
                    seed % 2 == 0 ? "receive_queues=P,128,8:P,4096,8" : "receive_queues=S,128,16:S,4096,16",
                    "use_eager_rdma=" + seed / 2 % 2,
                    "cpc_include=" + (seed % 3 == 0 ? "rdmacm" : "udcm"));
            FakeHost[] hosts = {twoPorts("a", 1), twoPorts("b", 2), twoPorts("c", 3)};
            start(hosts);
            exchange(8);
            chatter(random, random.nextInt(300));
            hosts[random.nextInt(hosts.length)].cut("mlx5_" + random.nextInt(2), 1, random.nextBoolean());
            chatter(random, 300);
            assertAllArrives();
            assertThat(total("paths_lost")).as("seed %d", seed).isEqualTo(4);
            assertThat(ranks).anyMatch(rank -> rank.warnings.toString().contains("moved"));
            resent += total("resent");
            duplicates += total("duplicates");
            stop();
        }
        assertThat(duplicates).isPositive().isLessThan(resent);
    }

    @Test
    void reportsATransferOverAFailedPortAsFailed() {
        FakeHost a = twoPorts("a", 1);
        Endpoint path = start(a, twoPorts("b", 2)).to(1).getFirst();
        Registration far = register(ranks.get(1).to(0).getFirst(), ByteBuffer.allocateDirect(1 << 20));
        Registration near = register(path, ByteBuffer.allocateDirect(1 << 20));
        until(() -> path.btl().rdma().put(path, near, 0, far.key(), far.address(), 1 << 20, done));
        turn();
        a.cut("mlx5_0", 1, true);
        until(() -> !outcomes.isEmpty());
        assertThat(outcomes).containsExactly(false);
        assertThat(path.isUsable()).isFalse();
        assertThat(ranks.get(1).to(0).getFirst().isUsable()).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"true, went down", "false, a cable or switch failed"})
    void endsTheJobWhenTheLastPortFails(boolean announced, String cause) {
        // Long enough for a port's event to come first, as it does, even if this thread is held up.
        fabric.retryNanos = announced ? 1_000_000_000 : 20_000_000;
        FakeHost a = twoPorts("a", 1);
        start(a, twoPorts("b", 2));
        exchange(8);
        a.cut("mlx5_0", 1, announced);
        a.cut("mlx5_1", 1, announced);
        // Only rank 0 can know that its ports are down, so it must not be the second to look.
        for (Rank from : ranks) {
            from.to(1 - from.rank()).forEach(path -> offer(from, path, 8));
        }
        assertThatThrownBy(() -> InProcessRank.driveUntil(() -> false, () -> {
                    ranks.forEach(rank -> rank.context.progress().sweep());
                    fabric.step();
                }))
                .isInstanceOf(InProcessRank.Abort.class)
                .hasMessageContainingAll(
                        "rank 0 on host a (port mlx5_", "rank 1 on host b (port mlx5_", "No other path", cause);
    }

    /** The offsets are those of a frame's sequence, its path and, in a ring, its length. */
    @ParameterizedTest
    @CsvSource({
        "false, 23, 0, 0, shorter than its header",
        "false, 40, 20, 1, path 1",
        "false, 40, 19, 32, out of turn",
        "false, 40, 19, -128, unknown",
        "true, 48, 43, 1, longer than its slot"
    })
    void namesThePathOfADamagedFrame(boolean ring, int length, int offset, byte bits, String fault) {
        set("use_eager_rdma=" + ring, "eager_rdma_threshold=1");
        startPair();
        exchange(16);
        exchange(16);
        fabric.damage = new byte[length];
        fabric.damage[offset] = bits;
        assertThatThrownBy(() -> exchange(16))
                .hasMessageContainingAll("damaged frame", "rank 0 on host a", "rank 1 on host b", fault);
    }
}
