package io.verbena.pml.ucx;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.mca.Settings;
import io.verbena.platform.memory.Memory;
import io.verbena.platform.wireup.WireUp;
import io.verbena.spi.job.Peer;
import io.verbena.spi.job.ProcessContext;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.pml.Pml;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Two ranks in this thread, each with a worker of its own on the system's UCX. */
class UcxPmlTest {
    private static final int CONTEXT = Pml.MAX_CONTEXT;

    private final Map<String, byte[]> store = new HashMap<>();
    private final List<Rank> ranks = new ArrayList<>();

    private final class Rank implements WireUp {
        private final int rank = ranks.size();
        private final ProcessContext context;
        private final Pml pml;

        Rank(Settings settings) {
            context = ProcessContext.join(settings, this);
            pml = new UcxComponent().open(context);
            context.exchangeCards();
        }

        Peer other() {
            return context.peers().get(1 - rank);
        }

        @Override
        public String jobName() {
            return "test";
        }

        @Override
        public int rank() {
            return rank;
        }

        @Override
        public int size() {
            return 2;
        }

        @Override
        public int appNumber() {
            return 0;
        }

        @Override
        public int universeSize() {
            return 2;
        }

        @Override
        public int hostOf(int anyRank) {
            return 0;
        }

        @Override
        public void put(String key, byte[] value) {
            store.put(rank + key, value);
        }

        @Override
        public void fence() {}

        @Override
        public byte[] get(int owner, String key) {
            return store.get(owner + key);
        }

        @Override
        public void warn(String message) {
            throw new AssertionError(message);
        }

        @Override
        public void abort(int status, String message) {
            throw new AssertionError(message);
        }

        @Override
        public void finish() {}
    }

    private Rank sender;
    private Rank receiver;

    @BeforeEach
    void open() {
        Settings settings = Settings.of(Map.of("pml_ucx_unexpected_peer_size", "4m"));
        String version = new UcxComponent().facts(settings).get("UCX version");
        org.junit.jupiter.api.Assumptions.assumeTrue(
                !version.startsWith("none") || Boolean.getBoolean("verbena.testbed.required"), version);
        Native.libc("setenv", "UCX_NET_DEVICES", "lo", 1);
        ranks.add(new Rank(settings));
        ranks.add(new Rank(settings));
        sender = ranks.get(0);
        receiver = ranks.get(1);
    }

    @AfterEach
    void close() {
        ranks.forEach(rank -> rank.pml.expectDisconnects());
        driveUntil(() -> ranks.stream().allMatch(rank -> rank.pml.isFlushed()));
        ranks.forEach(rank -> rank.pml.close());
    }

    private void driveUntil(BooleanSupplier condition) {
        long deadline = System.nanoTime() + Duration.ofSeconds(60).toNanos();
        while (!condition.getAsBoolean()) {
            assertThat(deadline - System.nanoTime()).as("time left").isPositive();
            ranks.forEach(rank -> rank.context.progress().sweep());
        }
    }

    private static Payload payload(MemorySegment segment) {
        return new Payload().setBytes(Memory.of(segment), 0, segment.byteSize());
    }

    private static MemorySegment anyKind(Random random, byte[] contents) {
        return random.nextBoolean()
                ? MemorySegment.ofArray(contents.clone())
                : Arena.ofAuto().allocateFrom(JAVA_BYTE, contents);
    }

    private Operation send(int tag, MemorySegment data) {
        return sender.pml.send(sender.other(), CONTEXT, UcxTag.MAX_SOURCE, tag, payload(data), false);
    }

    @Test
    void messagesOfEveryKindKeepTheirOrderAndTheirBytes() {
        Random random = new Random(3);
        List<Runnable> checks = new ArrayList<>();
        List<Operation> operations = new ArrayList<>();
        for (int i = 0; i < 300; i++) {
            byte[] data = new byte[random.nextInt(1 << random.nextInt(20))];
            random.nextBytes(data);
            int tag = UcxTag.MAX_TAG - random.nextInt(3);
            Payload from = payload(anyKind(random, data));
            if (random.nextBoolean() || !sender.pml.sendNow(sender.other(), CONTEXT, 7, tag, from)) {
                operations.add(sender.pml.send(sender.other(), CONTEXT, 7, tag, from, random.nextInt(4) == 0));
            }
            int room = random.nextInt(8) == 0 ? data.length / 2 : data.length + random.nextInt(1 << random.nextInt(16));
            MemorySegment into = anyKind(random, new byte[room + 8]);
            if (random.nextInt(8) == 0) {
                driveUntil(() -> receiver.pml.probe(CONTEXT, 7, Pml.ANY) != null);
            }
            Operation receive = receiver.pml.receive(
                    CONTEXT,
                    random.nextBoolean() ? Pml.ANY : 7,
                    random.nextBoolean() ? Pml.ANY : tag,
                    payload(into.asSlice(0, room)));
            operations.add(receive);
            checks.add(() -> {
                assertThat(List.of(receive.source(), receive.tag())).containsExactly(7, tag);
                assertThat(receive.outcome()).isEqualTo(room < data.length ? Outcome.TRUNCATED : Outcome.OK);
                if (room < data.length) {
                    assertThat(into.asSlice(room).toArray(JAVA_BYTE)).containsOnly(0);
                } else {
                    assertThat(receive.bytes()).isEqualTo(data.length);
                    assertThat(into.toArray(JAVA_BYTE)).isEqualTo(Arrays.copyOf(data, room + 8));
                }
            });
        }
        System.gc();
        driveUntil(() -> operations.stream().allMatch(Operation::isDone));
        checks.forEach(Runnable::run);
    }

    @Test
    void aRunawaySenderIsHeldBackAndThenFreed() {
        MemorySegment word = MemorySegment.ofArray(new byte[8]);
        int sent = 0;
        Operation last;
        do {
            last = send(1, word);
            sent++;
            for (int polls = 0; polls < 10_000 && !last.isDone(); polls++) {
                ranks.forEach(rank -> rank.context.progress().poll());
            }
        } while (last.isDone() && sent < 100_000);
        assertThat(sent).isBetween(10_000, 25_000);
        for (int i = 0; i < sent; i++) {
            driveUntil(receiver.pml.receive(CONTEXT, Pml.ANY, 1, payload(word))::isDone);
        }
        driveUntil(last::isDone);
        driveUntil(() -> sender.pml.sendNow(sender.other(), CONTEXT, 0, 1, payload(word)));
    }

    @Test
    void closingAnArenaUnderUcxTouchesNoFreedMemory() {
        Operation receive;
        Operation send;
        try (Arena arena = Arena.ofShared()) {
            receive = receiver.pml.receive(CONTEXT, Pml.ANY, 1, payload(arena.allocate(1 << 22)));
            send = send(2, arena.allocate(1 << 22).fill((byte) 9));
        }
        byte[] arrived = new byte[1 << 22];
        List<Operation> all = List.of(
                receive,
                send,
                send(1, Arena.ofAuto().allocate(1 << 22)),
                receiver.pml.receive(CONTEXT, Pml.ANY, 2, payload(MemorySegment.ofArray(arrived))));
        driveUntil(() -> all.stream().allMatch(Operation::isDone));
        assertThat(receive.outcome()).isEqualTo(Outcome.BUFFER_LOST);
        assertThat(arrived).containsOnly(9);
    }

    @Test
    void receivesCanBeCancelledHoweverTheyAreFollowed() {
        List<Operation> receives = new ArrayList<>();
        for (int tag = 0; tag < 20; tag++) {
            receives.add(receiver.pml.receive(CONTEXT, 0, tag, payload(MemorySegment.ofArray(new byte[tag * 1000]))));
        }
        receives.forEach(Operation::cancel);
        assertThat(receives).allMatch(Operation::isDone);
        assertThat(receives).extracting(Operation::outcome).containsOnly(Outcome.CANCELLED);
        assertThat(sender.pml.describeTransports()).matches("pml ucx transports self/memory0?,.*(sysv|posix)/memory.*");
    }

    @Test
    void namesTheTransportsToOnePeerAndConnectsToNoOther() {
        assertThat(sender.pml.transportTo(sender.other()))
                .matches("ucx \\S+/\\S+")
                .contains("cma/memory")
                .doesNotContain("self/");
        assertThat(sender.context.self().pmlState()).isNull();
    }
}
