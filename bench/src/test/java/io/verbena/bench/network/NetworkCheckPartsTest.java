package io.verbena.bench.network;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NetworkCheckPartsTest {
    @ParameterizedTest
    @ValueSource(ints = {2, 3, 4, 7, 64})
    void everyPairMeetsOnceAndNoHostTwiceInARound(int count) {
        List<List<HostPair>> rounds =
                HostPair.rounds(IntStream.range(0, count).mapToObj(i -> "n" + i).toList());
        assertThat(rounds)
                .hasSize(count % 2 == 0 ? count - 1 : count)
                .allSatisfy(round -> assertThat(round).flatMap(HostPair::hosts).doesNotHaveDuplicates());
        assertThat(rounds.stream().flatMap(List::stream))
                .doesNotHaveDuplicates()
                .hasSize(count * (count - 1) / 2);
    }

    @Test
    void aFlippedAStaleAMissingAndASurplusByteAllShow() {
        KnownBytes known = new KnownBytes(1000);
        ByteBuffer buffer = ByteBuffer.allocateDirect(1000 + KnownBytes.GUARD);
        known.fill(buffer, 7, 900);
        assertThat(known.fault(buffer, 7, 900)).isEmpty();
        assertThat(known.fault(buffer, 9, 900)).isPresent();
        assertThat(known.fault(buffer, 7, 901).orElseThrow()).startsWith("byte 900 is 0x00");
        assertThat(known.fault(buffer, 7, 899).orElseThrow()).startsWith("byte 899, past its end");
        buffer.put(500, (byte) (buffer.get(500) ^ 4));
        assertThat(known.fault(buffer, 7, 900).orElseThrow()).startsWith("byte 500 is");
    }

    @Test
    void aRouteIsAPortThatHostsShareWithSizesAroundItsOwnThresholds() {
        List<Host> hosts = IntStream.range(0, 3)
                .mapToObj(i -> new Host("n" + i)
                        .add(Host.PORT, "tcp eth0")
                        .add(Host.ADDRESS, "eth0 10.0.0." + i)
                        .add(Host.PORT, "tcp docker0")
                        .add(Host.ADDRESS, "docker0 172.17.0.1")
                        .add(Host.PORT, "openib mlx5_" + i / 2 + ":1")
                        .add(Host.THRESHOLD, "btl_openib_eager_limit 10000")
                        .add(Host.THRESHOLD, "btl_tcp_eager_limit 30000"))
                .toList();
        List<Route> routes = Route.among(hosts);
        assertThat(routes)
                .map(route -> route.name() + " on " + route.hosts().size())
                .containsExactly("openib mlx5_0:1 on 2", "openib mlx5_1:1 on 1", "tcp eth0 on 3", "default on 3");
        assertThat(MessageSizes.of(routes.getFirst().thresholds(), 50_000))
                .contains(0, 1, 9999, 10_000, 10_001, 32_768)
                .doesNotContain(30_000)
                .endsWith(50_000);
    }
}
