package io.verbena.btl.tcp;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.platform.memory.Memory;
import io.verbena.spi.btl.Endpoint;
import io.verbena.spi.btl.Rdma;
import io.verbena.spi.btl.Registration;
import io.verbena.spi.contract.InProcessRank;
import io.verbena.spi.job.Job;
import io.verbena.spi.memory.Payload;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TcpBtlTest {
    private final List<Rank> opened = new ArrayList<>();
    private final List<Rank> driven = new ArrayList<>();

    @AfterEach
    void closeAllAtOnce() throws InterruptedException {
        List<Thread> closing = opened.stream()
                .map(rank -> Thread.ofPlatform().start(rank.btl::close))
                .toList();
        for (Thread thread : closing) {
            thread.join();
        }
        assertThat(opened).allMatch(rank -> rank.warnings.isEmpty());
    }

    private List<Rank> job(int size, Map<String, String> settings) {
        Map<String, byte[]> store = new HashMap<>();
        List<Rank> ranks = new ArrayList<>();
        for (int rank = 0; rank < size; rank++) {
            ranks.add(new Rank(store, rank, size, settings));
            opened.add(ranks.getLast());
            driven.add(ranks.getLast());
        }
        return ranks;
    }

    private void driveUntil(BooleanSupplier condition) {
        InProcessRank.driveUntil(
                condition, () -> driven.forEach(rank -> rank.context.progress().sweep()));
    }

    private static byte[] bytes(long seed, int length) {
        byte[] bytes = new byte[length];
        new Random(seed).nextBytes(bytes);
        return bytes;
    }

    private static boolean offer(Endpoint to, long seed, int length) {
        Payload payload = new Payload().setBytes(Memory.of(MemorySegment.ofArray(bytes(seed, length))), 0, length);
        return to.send(seed, length, payload, 0, length);
    }

    private void send(Endpoint to, long seed, int length) {
        driveUntil(() -> offer(to, seed, length));
    }

    private void assertReceives(Rank rank, int count) {
        driveUntil(() -> rank.received.size() >= count);
        assertThat(rank.received.stream().map(Rank.Fragment::header0))
                .hasSize(count)
                .doesNotHaveDuplicates();
        for (Rank.Fragment fragment : rank.received) {
            assertThat(fragment.data()).isEqualTo(bytes(fragment.header0(), (int) fragment.header1()));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void makesAConnectionForEachLink(int links) {
        List<Rank> job = job(2, Map.of("btl_tcp_links", "" + links));
        send(job.get(0).to(1), 0, 8);
        assertReceives(job.get(1), 1);
        assertThat(job.get(0).perfVariable("btl_tcp_connections")).isEqualTo(links);
    }

    @Test
    void ranksThatConnectToEachOtherShareOneConnectionInAnyInterleaving() {
        List<Rank> job = job(10, Map.of());
        assertThat(job.get(0).perfVariable("btl_tcp_connections")).isZero();
        Random random = new Random(1);
        boolean[][] sent = new boolean[10][10];
        for (int step = 0; step < 3000; step++) {
            int from = random.nextInt(10);
            int to = random.nextInt(10);
            if (from != to && !sent[from][to]) {
                sent[from][to] = offer(job.get(from).to(to), from, 5);
            }
            if (random.nextInt(4) == 0) {
                job.get(from).context.progress().sweep();
            }
        }
        for (int from = 0; from < 10; from++) {
            for (int to = 0; to < 10; to++) {
                if (from != to && !sent[from][to]) {
                    send(job.get(from).to(to), from, 5);
                }
            }
        }
        for (Rank rank : job) {
            assertReceives(rank, 9);
            assertThat(rank.perfVariable("btl_tcp_connections")).isEqualTo(9);
        }
    }

    @Test
    void aBurstIsMergedAndOneSweepSendsItsTail() {
        List<Rank> job = job(2, Map.of("btl_tcp_merge_us", "1000000"));
        send(job.get(0).to(1), 0, 8);
        for (int i = 1; i < 64; i++) {
            assertThat(offer(job.get(0).to(1), i, 8)).isTrue();
        }
        assertThat(job.get(0).perfVariable("btl_tcp_merged_sends")).isGreaterThan(32);
        job.get(0).context.progress().sweep();
        driven.remove(job.get(0));
        assertReceives(job.get(1), 64);
    }

    @Test
    void strangersAreDroppedAndTheJobGoesOn() throws IOException {
        List<Rank> job = job(2, Map.of("btl_tcp_connect_timeout", "1"));
        InetSocketAddress address = job.get(1).address();
        assertThat(TcpAddress.of(job.get(1).context.self()))
                .singleElement()
                .matches(listener -> listener.address().isLoopbackAddress());
        byte[] replay = TcpHandshake.request(
                        TcpHandshake.challenge(),
                        job.get(0).context.self(),
                        job.get(1).context.self())
                .array();
        List<Socket> strangers = new ArrayList<>();
        for (byte[] speech : List.of(bytes(1, 5000), bytes(2, 3), new byte[0], replay)) {
            strangers.add(new Socket(address.getAddress(), address.getPort()));
            strangers.getLast().getOutputStream().write(speech);
        }
        new Socket(address.getAddress(), address.getPort()).close();
        driveUntil(() -> job.get(1).perfVariable("btl_tcp_dropped_callers") == 5);
        assertThat(job.get(1).perfVariable("btl_tcp_connections")).isZero();
        send(job.get(0).to(1), 7, 100);
        assertReceives(job.get(1), 1);
        for (Socket stranger : strangers) {
            stranger.close();
        }
    }

    @Test
    void anotherJobWaitsToBeIntroducedAndMayFinalizeFirst() throws InterruptedException {
        Rank parent = job(1, Map.of("btl_tcp_max_send_size", "1m")).getFirst();
        Rank child = job(1, Map.of()).getFirst();
        Endpoint toChild = parent.to(
                parent.meet(child, child.context.self().job().secret()).id());
        for (int i = 0; i < 200; i++) {
            assertThat(offer(toChild, 1, 1)).isFalse();
            driven.forEach(rank -> rank.context.progress().sweep());
        }
        child.meet(parent, parent.context.self().job().secret());
        send(toChild, 1, 1 << 20);
        assertReceives(child, 1);

        driven.remove(child);
        opened.remove(child);
        Thread closing = Thread.ofPlatform().start(child.btl::close);
        driveUntil(() -> ((TcpBtl) parent.btl).links().isEmpty());
        closing.join();
    }

    @Test
    void aWrongSecretOpensNothing() {
        Rank client = job(1, Map.of()).getFirst();
        Rank server = job(1, Map.of()).getFirst();
        server.meet(client, client.context.self().job().secret());
        Endpoint endpoint =
                client.to(client.meet(server, new byte[Job.SECRET_BYTES]).id());
        assertThatThrownBy(() -> send(endpoint, 1, 1))
                .hasMessageContaining("cannot connect to rank 0 of job")
                .hasMessageContaining("Tried: 127.0.0.1 port");
        assertThat(server.perfVariable("btl_tcp_connections")).isZero();
    }

    @Test
    void aPeerThatHangsUpWithoutGoodbyeEndsTheJob() throws IOException {
        Rank rank = job(2, Map.of()).getLast();
        connectAsRankZero(rank).close();
        assertThatThrownBy(() -> driveUntil(() -> false)).hasMessageContaining("lost its TCP connection to rank 0");
    }

    @Test
    void aConnectionThatIsResetInMidPutEndsTheJob() throws IOException {
        Rank rank = job(2, Map.of()).getLast();
        byte[] target = new byte[1 << 20];
        Registration into = rank.btl.rdma().register(Memory.of(MemorySegment.ofArray(target)), 0, target.length, true);
        try (Socket peer = connectAsRankZero(rank)) {
            MemorySegment header = Arena.ofAuto().allocate(TcpFrame.HEADER_BYTES);
            TcpFrame.write(header.address(), TcpFrame.PUT, target.length, into.key(), 0);
            peer.getOutputStream().write(header.toArray(ValueLayout.JAVA_BYTE));
            byte[] part = new byte[10_000];
            Arrays.fill(part, (byte) 1);
            peer.getOutputStream().write(part);
            driveUntil(() -> target[part.length - 1] == 1);
            peer.setSoLinger(true, 0);
        }
        assertThatThrownBy(() -> driveUntil(() -> false)).hasMessageContaining("lost its TCP connection to rank 0");
    }

    private Socket connectAsRankZero(Rank rank) throws IOException {
        Socket peer = new Socket(rank.address().getAddress(), rank.address().getPort());
        driveUntil(() -> available(peer) == TcpHandshake.CHALLENGE_BYTES);
        ByteBuffer challenge = ByteBuffer.wrap(peer.getInputStream().readNBytes(TcpHandshake.CHALLENGE_BYTES));
        peer.getOutputStream()
                .write(TcpHandshake.request(challenge, rank.context.peers().get(0), rank.context.self())
                        .array());
        driveUntil(() -> rank.perfVariable("btl_tcp_connections") == 1);
        return peer;
    }

    private static int available(Socket socket) {
        try {
            return socket.getInputStream().available();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Test
    void aPutOutsideItsRangeWritesNothing() {
        List<Rank> job = job(2, Map.of());
        MemorySegment target = Arena.ofAuto().allocate(32);
        Registration into = job.get(1).btl.rdma().register(Memory.of(target), 0, 16, true);
        Rdma rdma = job.get(0).btl.rdma();
        Registration from = rdma.register(Memory.of(Arena.ofAuto().allocate(16).fill((byte) 1)), 0, 16, false);
        driveUntil(() -> rdma.put(job.get(0).to(1), from, 0, into.key(), into.address() + 1, 16, (_, _) -> {}));
        assertThatThrownBy(() -> driveUntil(() -> false)).hasMessageContaining("outside the memory");
        assertThat(target.toArray(JAVA_BYTE)).containsOnly(0);
    }

    @Test
    void aFullPortRangeIsNamed() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"))) {
            String port = Integer.toString(taken.getLocalPort());
            assertThatThrownBy(() -> job(1, Map.of("btl_tcp_port_min_v4", port, "btl_tcp_port_range_v4", "1")))
                    .hasMessageContaining("No TCP port from " + port + " to " + port)
                    .hasMessageContaining("btl_tcp_port_range_v4");
            assertThat(job(1, Map.of("btl_tcp_port_min_v4", port, "btl_tcp_port_range_v4", "50"))
                            .getFirst()
                            .address()
                            .getPort())
                    .isBetween(taken.getLocalPort() + 1, taken.getLocalPort() + 49);
        }
    }
}
