package io.verbena.spi.contract;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.verbena.platform.memory.Memory;
import io.verbena.spi.btl.Btl;
import io.verbena.spi.btl.Endpoint;
import io.verbena.spi.btl.FragmentHandler;
import io.verbena.spi.btl.Rdma;
import io.verbena.spi.btl.Registration;
import io.verbena.spi.btl.SingleCopy;
import io.verbena.spi.job.ProcessContext;
import io.verbena.spi.memory.BufferLostException;
import io.verbena.spi.memory.Payload;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What {@link Btl}, {@link Endpoint}, {@link Rdma} and {@link SingleCopy} promise. A BTL's test extends this. */
public abstract class BtlContract {
    private static final int MARGIN = 3;

    private final SplittableRandom random = new SplittableRandom(1);
    private final List<Rank> ranks = new ArrayList<>();
    private final List<Rank> driven = new ArrayList<>();

    /** The bytes of each fragment that was accepted and has not arrived, by its first header word. */
    private final Map<Long, byte[]> inFlight = new HashMap<>();

    private final List<Long> completions = new ArrayList<>();
    private final Rdma.Completion done = (succeeded, previous) -> {
        assertThat(succeeded).isTrue();
        assertThat(this.polling).as("a callback runs from a poll").isTrue();
        completions.add(previous);
    };

    /** These are one and the same in a job of one rank. */
    private Rank sender;

    private Rank receiver;
    private boolean polling;
    private long lastAccepted;
    private int replies;

    protected BtlContract() {}

    /** Opens the module under test for one rank. */
    protected abstract Btl open(ProcessContext context, FragmentHandler handler);

    /** The host of each rank. */
    protected List<Integer> hosts() {
        return List.of(0, 0);
    }

    protected Map<String, String> settings() {
        return Map.of();
    }

    /** If so, each rank closes in a thread of its own. */
    protected boolean closeWaitsForPeers() {
        return false;
    }

    /** Moves a simulated network. */
    protected void stepNetwork() {}

    private final class Rank extends InProcessRank implements FragmentHandler {
        final Btl btl;

        Rank(Map<String, byte[]> store, int rank) {
            super(store, rank, hosts(), settings());
            btl = open(context, this);
            context.exchangeCards();
        }

        Endpoint endpoint() {
            return btl.endpoint(peer(ranks.size() - 1 - rank()));
        }

        @Override
        public void onFragment(Endpoint from, long header0, long header1, Memory data, long offset, int length) {
            assertThat(polling).as("a callback runs from a poll").isTrue();
            assertThat(from).isSameAs(endpoint());
            assertThat(header1).isEqualTo(~header0 + from.peer().rank());
            assertArrayEquals(
                    inFlight.remove(header0),
                    data.segment().asSlice(offset, length).toArray(JAVA_BYTE));
            if (replies > 0 && trySend(anyLength())) {
                replies--;
            }
        }

        /** Sends from the middle of an array or of native memory, which it then overwrites. */
        boolean trySend(int length) {
            MemorySegment source = allocate(randomBytes(length + 2 * MARGIN), random.nextBoolean());
            byte[] expected = source.asSlice(MARGIN, length).toArray(JAVA_BYTE);
            long header0 = random.nextLong();
            boolean wasPolling = polling;
            polling = false;
            boolean accepted = endpoint().send(header0, ~header0 + rank(), payload(source), MARGIN, length);
            polling = wasPolling;
            source.fill((byte) 0);
            if (accepted) {
                inFlight.put(header0, expected);
                lastAccepted = header0;
            }
            return accepted;
        }

        void send(int length) {
            BtlContract.this.driveUntil(() -> trySend(length));
        }

        Registration register(MemorySegment segment, long offset, long length, boolean writable) {
            return btl.rdma().register(Memory.of(segment), offset, length, writable);
        }
    }

    @BeforeEach
    final void startJob() {
        Map<String, byte[]> store = new HashMap<>();
        for (int rank = 0; rank < hosts().size(); rank++) {
            ranks.add(new Rank(store, rank));
        }
        driven.addAll(ranks);
        sender = ranks.getFirst();
        receiver = ranks.getLast();
    }

    @AfterEach
    final void finalizeJob() {
        driven.forEach(rank -> rank.btl.expectDisconnects());
        driveUntil(() -> driven.stream().allMatch(rank -> rank.btl.isFlushed()));
        ranks.stream().map(this::close).toList().forEach(CompletableFuture::join);
        assertThat(ranks).allMatch(rank -> rank.warnings.isEmpty());
    }

    private CompletableFuture<?> close(Rank rank) {
        return CompletableFuture.runAsync(
                rank.btl::close, closeWaitsForPeers() ? Thread.ofPlatform()::start : Runnable::run);
    }

    private void step() {
        stepNetwork();
        polling = true;
        driven.forEach(rank -> rank.context.progress().sweep());
        polling = false;
    }

    private void driveUntil(BooleanSupplier condition) {
        InProcessRank.driveUntil(condition, this::step);
    }

    /** Goes on for a while afterwards, so that a fragment too many would show. */
    private void assertAllArrivesOnce() {
        driveUntil(inFlight::isEmpty);
        for (int steps = 0; steps < 50; steps++) {
            step();
        }
    }

    private int anyLength() {
        return random.nextInt(sender.btl.maxSendSize() + 1) >> random.nextInt(14);
    }

    private byte[] randomBytes(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }

    private static MemorySegment allocate(byte[] contents, boolean onHeap) {
        return onHeap ? MemorySegment.ofArray(contents.clone()) : Arena.ofAuto().allocateFrom(JAVA_BYTE, contents);
    }

    private static Payload payload(MemorySegment segment) {
        return new Payload().setBytes(Memory.of(segment), 0, segment.byteSize());
    }

    private Rdma rdmaWith(Rdma.Capability capability) {
        Rdma rdma = sender.btl.rdma();
        assumeTrue(rdma != null && rdma.has(capability), "the module has no " + capability);
        return rdma;
    }

    @Test
    final void statesItsLimitsAndKeepsOneEndpointForAPeer() {
        assertThat(sender.btl.maxSendSize()).isGreaterThanOrEqualTo(Math.max(64, sender.btl.eagerLimit()));
        assertThat(sender.endpoint()).isSameAs(sender.endpoint());
        assertThat(sender.endpoint().btl()).isSameAs(sender.btl);
        assertThat(sender.endpoint().peer()).isSameAs(sender.peer(receiver.rank()));
        assertThat(sender.endpoint().isUsable()).isTrue();
    }

    @Test
    final void fragmentsOfEverySizeArriveWholeAndOnceBothWays() {
        for (int count = 0; count < 1500; count++) {
            Rank from = random.nextBoolean() ? sender : receiver;
            from.send(count <= 64 ? count : count % 100 == 0 ? from.btl.maxSendSize() : anyLength());
            if (random.nextInt(8) == 0) {
                step();
            }
        }
        assertAllArrivesOnce();
    }

    @Test
    final void aFloodNeitherBlocksNorLosesWhatWasAccepted() {
        sender.send(0);
        for (int length : new int[] {8, sender.btl.maxSendSize()}) {
            for (int count = 0; count < Math.min(3000, (32 << 20) / length); count++) {
                sender.trySend(length);
            }
            assertAllArrivesOnce();
        }
    }

    @Test
    final void aHandlerMaySend() {
        replies = 300;
        while (replies > 0) {
            sender.send(8);
            driveUntil(inFlight::isEmpty);
        }
        assertAllArrivesOnce();
    }

    @Test
    final void aLostBufferSendsNothingAndLeavesTheEndpointUsable() {
        for (int length : new int[] {1, 64, sender.btl.maxSendSize()}) {
            Payload lost;
            try (Arena arena = Arena.ofShared()) {
                lost = payload(arena.allocate(length));
            }
            assertThatThrownBy(() -> driveUntil(() -> sender.endpoint().send(0, 0, lost, 0, length)))
                    .isInstanceOf(BufferLostException.class);
            sender.send(length);
            assertAllArrivesOnce();
        }
    }

    @Test
    final void whatIsFlushedArrivesWithoutTheSendersHelp() {
        for (int count = 0; count < 200; count++) {
            sender.send(anyLength());
        }
        driveUntil(sender.btl::isFlushed);
        driven.retainAll(List.of(receiver));
        assertAllArrivesOnce();
    }

    @Test
    final void aPeerMayCloseFirstOnceTheJobIsFinalizing() {
        assumeTrue(ranks.size() > 1, "the module has no peers");
        sender.send(8);
        receiver.send(8);
        ranks.forEach(rank -> rank.btl.expectDisconnects());
        driveUntil(() -> inFlight.isEmpty() && sender.btl.isFlushed() && receiver.btl.isFlushed());
        driven.remove(sender);
        ranks.remove(sender);
        CompletableFuture<?> closing = close(sender);
        driveUntil(closing::isDone);
        closing.join();
        assertAllArrivesOnce();
    }

    @Test
    final void aPutIsInPlaceBeforeAFragmentThatFollowsItsCompletion() {
        Rdma rdma = rdmaWith(Rdma.Capability.PUT);
        boolean takesArrays = rdma.accepts(Memory.of(allocate(new byte[1], true)));
        for (int round = 1; round <= 30; round++) {
            byte[] data = randomBytes(round == 1 ? 1_000_001 : 1 + random.nextInt(1 << random.nextInt(22)));
            MemorySegment source = allocate(data, takesArrays && round % 3 != 0).asReadOnly();
            MemorySegment target = allocate(new byte[data.length + 2], takesArrays && round % 2 != 0);
            Registration from = sender.register(source, 0, data.length, false);
            Registration into = receiver.register(target, 1, data.length, true);
            driveUntil(() -> rdma.put(sender.endpoint(), from, 0, into.key(), into.address(), data.length, done));
            for (int count = 0; count < 10; count++) {
                sender.send(anyLength());
            }
            if (round % 5 == 2) {
                System.gc(); // moves the arrays in mid-put
            }
            driveUntil(() -> rdma.put(sender.endpoint(), from, 0, into.key(), into.address(), 0, done));
            driveUntil(() -> completions.size() >= 2);
            sender.send(0);
            driveUntil(() -> !inFlight.containsKey(lastAccepted));
            assertArrayEquals(ByteBuffer.allocate(data.length + 2).put(1, data).array(), target.toArray(JAVA_BYTE));
            assertThat(completions).hasSize(2);
            completions.clear();
            from.release();
            into.release();
        }
        assertAllArrivesOnce();
    }

    @Test
    final void aGetFetchesItsRangeAndNoMore() {
        Rdma rdma = rdmaWith(Rdma.Capability.GET);
        byte[] data = randomBytes(300_001);
        MemorySegment target = allocate(new byte[data.length], false);
        Registration from = receiver.register(allocate(data, false), 0, data.length, true);
        Registration into = sender.register(target, 0, data.length, true);
        driveUntil(() -> rdma.get(sender.endpoint(), into, 1, from.key(), from.address() + 2, data.length - 2, done));
        driveUntil(() -> !completions.isEmpty());
        assertArrayEquals(
                ByteBuffer.allocate(data.length)
                        .put(1, data, 2, data.length - 2)
                        .array(),
                target.toArray(JAVA_BYTE));
        from.release();
        into.release();
    }

    @Test
    final void atomicsReportTheValueThatTheyFound() {
        Rdma rdma = rdmaWith(Rdma.Capability.ATOMICS);
        MemorySegment word = Arena.ofAuto().allocate(JAVA_LONG);
        Registration far = receiver.register(word, 0, Long.BYTES, true);
        driveUntil(() -> rdma.fetchAndAdd(sender.endpoint(), far.key(), far.address(), 5, done));
        driveUntil(() -> rdma.compareAndSwap(sender.endpoint(), far.key(), far.address(), 4, 7, done));
        driveUntil(() -> rdma.compareAndSwap(sender.endpoint(), far.key(), far.address(), 5, 9, done));
        driveUntil(() -> completions.size() == 3);
        assertThat(completions).containsExactly(0L, 5L, 5L);
        assertThat(word.get(JAVA_LONG, 0)).isEqualTo(9);
        far.release();
    }

    @Test
    final void aSingleCopyMovesItsRangeOrSaysThatItCouldNot() {
        SingleCopy copy = sender.endpoint().singleCopy();
        assumeTrue(copy != null, "the module has no single copy");
        byte[] data = randomBytes(100_001);
        try (Arena arena = Arena.ofConfined()) {
            long source = arena.allocateFrom(JAVA_BYTE, data).address();
            MemorySegment theirs = arena.allocate(data.length + 2L);
            MemorySegment ours = arena.allocate(theirs.byteSize());
            assumeTrue(copy.write(theirs.address() + 1, source, data.length), "the kernel refuses it");
            assertThat(copy.read(theirs.address(), ours.address(), theirs.byteSize()))
                    .isTrue();
            assertArrayEquals(ByteBuffer.allocate(data.length + 2).put(1, data).array(), ours.toArray(JAVA_BYTE));
            assertThat(copy.read(0, ours.address(), 1)).isFalse();
        }
    }
}
