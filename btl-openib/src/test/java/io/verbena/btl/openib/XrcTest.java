package io.verbena.btl.openib;

import static io.verbena.btl.openib.fake.FakePort.infiniband;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.btl.openib.fake.FakeHost;
import io.verbena.spi.btl.Btl;
import io.verbena.spi.btl.Endpoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** X queues. */
class XrcTest extends FakeJob {
    private FakeHost host(String name) {
        return fabric.host(name).hca("mlx5_0", infiniband(SUBNET));
    }

    /** Has every rank send to every rank of the other hosts, all at once. */
    private void allToAll(int ranksPerHost, int length) {
        Map<Endpoint, Rank> left = new LinkedHashMap<>();
        for (Rank from : ranks) {
            for (Rank to : ranks) {
                if (from.rank() / ranksPerHost != to.rank() / ranksPerHost) {
                    left.put(from.to(to.rank()).getFirst(), from);
                }
            }
        }
        until(() -> {
            left.entrySet().removeIf(entry -> offer(entry.getValue(), entry.getKey(), length));
            return left.isEmpty();
        });
        assertAllArrives();
    }

    /** With S, each of a host's 16 ranks has four for each of 48 peers. With X, it has one to each of 3 hosts, and the host one from each peer. */
    @ParameterizedTest
    @CsvSource({"S, 3072", "X, 96"})
    void countsTheQueuePairsOf64RanksOn4Hosts(String kind, long perHost) {
        set("receive_queues=K,128,64:K,256,16:K,512,16:K,1024,16".replace("K", kind), "use_eager_rdma=0");
        List<FakeHost> hosts = List.of(host("a"), host("b"), host("c"), host("d"));
        start(IntStream.range(0, 64).mapToObj(rank -> hosts.get(rank / 16)).toArray(FakeHost[]::new));
        allToAll(16, 100);
        assertThat(hosts).extracting(fabric::queuePairsOf).containsOnly(perHost);
        assertThat(total("queue_pairs")).isEqualTo(4 * perHost);
        assertThat(ranks).allMatch(rank -> rank.warnings.isEmpty());
    }

    @Test
    void holdsBackWhatThePeersOfAHostTogetherHaveNoRoomFor() {
        set("receive_queues=X,128,1024,512,400", "use_eager_rdma=0", "signal_interval=1024");
        FakeHost b = host("b");
        Rank first = start(host("a"), b, b, b);
        exchange(8);
        for (int peer = 1; peer < 4; peer++) {
            for (int count = 0; count < 190; count++) {
                assertThat(offer(first, first.to(peer).getFirst(), 8)).isTrue();
            }
        }
        assertAllArrives();
    }

    @Test
    void fallsBackToSharedQueuesWithAHostThatHasNoXrc() {
        set("receive_queues=X,128,16:X,4096,16");
        FakeHost plain = host("c");
        plain.xrc = false;
        Rank first = start(host("a"), host("b"), plain);
        chatter(new Random(1), 1000);
        assertAllArrives();
        assertThat(first.warnings).isEmpty();
        assertThat(fabric.queuePairsOf(plain)).isEqualTo(4);
        assertThat(ranks.get(2).warnings)
                .singleElement()
                .asString()
                .contains("run as shared (S) queues on mlx5_0:1", "has no XRC");
    }

    @Test
    void reachesTheOtherRanksOfAHostAfterOneHasBeenGivenUp() {
        set("receive_queues=X,128,16:X,4096,16");
        fabric.retryNanos = Long.MAX_VALUE;
        FakeHost b = host("b");
        Rank first = start(host("a"), b, b);
        exchange(8);
        first.to(2).getFirst().abandon();
        ranks.removeLast().modules.forEach(Btl::close);
        exchange(8, 4096);
        assertThat(first.counter("paths_regained")).isEqualTo(1);
    }

    @Test
    void leavesNoFile() throws IOException {
        set("receive_queues=X,128,16");
        List<Path> before = domainFiles();
        startPair();
        List<Path> made = new ArrayList<>(domainFiles());
        made.removeAll(before);
        assertThat(made).isNotEmpty();
        exchange(8);
        until(() -> made.stream().noneMatch(Files::exists));
    }

    private static List<Path> domainFiles() throws IOException {
        try (Stream<Path> files = Files.list(Path.of(System.getProperty("java.io.tmpdir")))) {
            return files.filter(file -> file.getFileName().toString().startsWith("verbena-xrc-"))
                    .toList();
        }
    }
}
