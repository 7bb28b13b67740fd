package io.verbena.spi.contract;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.verbena.mca.VerbenaException;
import io.verbena.platform.memory.Memory;
import io.verbena.spi.job.FailureHandler;
import io.verbena.spi.job.Peer;
import io.verbena.spi.job.ProcessContext;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.pml.Envelope;
import io.verbena.spi.pml.Pml;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.IntBuffer;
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

/** What {@link Pml} promises, between two ranks. A PML's test extends this. */
public abstract class PmlContract {
    protected static final int CONTEXT = Pml.MAX_CONTEXT;

    /** A source is a rank in a communicator, so it need not be the sender's in the job. */
    protected static final int SOURCE = (1 << 20) - 1;

    private static final int LONG_MESSAGE = 1 << 20;

    protected Rank sender;
    protected Rank receiver;
    private final List<Rank> ranks = new ArrayList<>();

    protected PmlContract() {}

    /** Opens the PML under test for one rank. */
    protected abstract Pml open(ProcessContext context);

    /** Moves a simulated network. */
    protected void stepNetwork() {}

    /** One rank and its PML. */
    protected final class Rank extends InProcessRank {
        public final Pml pml;

        private Rank(Map<String, byte[]> store, int rank, Map<String, String> settings) {
            super(store, rank, List.of(0, 0), settings);
            pml = open(context);
            context.exchangeCards();
            ranks.add(this);
        }
    }

    protected final void start(Map<String, String> settings) {
        Map<String, byte[]> store = new HashMap<>();
        sender = new Rank(store, 0, settings);
        receiver = new Rank(store, 1, settings);
    }

    @AfterEach
    final void finalizeJob() {
        ranks.forEach(rank -> rank.pml.expectDisconnects());
        driveUntil(() -> ranks.stream().allMatch(rank -> rank.pml.isFlushed()));
        ranks.forEach(rank -> rank.pml.close());
        assertThat(ranks).allMatch(rank -> rank.warnings.isEmpty());
    }

    private void step() {
        stepNetwork();
        ranks.forEach(rank -> rank.context.progress().sweep());
    }

    protected final void driveUntil(BooleanSupplier condition) {
        InProcessRank.driveUntil(condition, this::step);
    }

    protected final void await(Operation... operations) {
        for (Operation operation : operations) {
            driveUntil(operation::isDone);
        }
    }

    /** Whether an operation ends without any further call. */
    protected final boolean endsByItself(Operation operation) {
        for (int steps = 0; steps < 10_000 && !operation.isDone(); steps++) {
            step();
        }
        return operation.isDone();
    }

    protected static Payload payload(MemorySegment segment) {
        return new Payload().setBytes(Memory.of(segment), 0, segment.byteSize());
    }

    protected final Operation send(int tag, MemorySegment data) {
        return sender.pml.send(sender.peer(1), CONTEXT, SOURCE, tag, payload(data), false);
    }

    protected final Operation receive(int tag, MemorySegment into) {
        return receiver.pml.receive(CONTEXT, Pml.ANY, tag, payload(into));
    }

    private static MemorySegment anyKind(Random random, byte[] contents) {
        return random.nextBoolean()
                ? MemorySegment.ofArray(contents.clone())
                : Arena.ofAuto().allocateFrom(JAVA_BYTE, contents);
    }

    private static MemorySegment filled(Arena arena, int size, int value) {
        return arena.allocate(size).fill((byte) value);
    }

    @Test
    final void messagesOfEveryKindKeepTheirOrderAndTheirBytes() {
        start(Map.of());
        assertThat(sender.pml.maxTag()).isGreaterThanOrEqualTo(32767);
        Random random = new Random(3);
        List<Runnable> checks = new ArrayList<>();
        List<Operation> operations = new ArrayList<>();
        for (int i = 0; i < 300; i++) {
            byte[] data = new byte[random.nextInt(1 << random.nextInt(20))];
            random.nextBytes(data);
            int tag = sender.pml.maxTag() - random.nextInt(3);
            Payload from = payload(anyKind(random, data));
            if (random.nextBoolean() || !sender.pml.sendNow(sender.peer(1), CONTEXT, SOURCE, tag, from)) {
                operations.add(sender.pml.send(sender.peer(1), CONTEXT, SOURCE, tag, from, random.nextInt(4) == 0));
            }
            from.clear();
            int room = random.nextInt(8) == 0 ? data.length / 2 : data.length + random.nextInt(1 << random.nextInt(16));
            MemorySegment into = anyKind(random, new byte[room + 8]);
            if (random.nextInt(8) == 0) {
                driveUntil(() -> receiver.pml.probe(CONTEXT, SOURCE, Pml.ANY) != null);
            }
            Operation receive = receiver.pml.receive(
                    CONTEXT,
                    random.nextBoolean() ? Pml.ANY : SOURCE,
                    random.nextBoolean() ? Pml.ANY : tag,
                    payload(into.asSlice(0, room)));
            operations.add(receive);
            checks.add(() -> {
                assertThat(List.of(receive.source(), receive.tag())).containsExactly(SOURCE, tag);
                assertThat(receive.outcome()).isEqualTo(room < data.length ? Outcome.TRUNCATED : Outcome.OK);
                if (room < data.length) {
                    assertThat(into.asSlice(room).toArray(JAVA_BYTE)).containsOnly(0);
                } else {
                    assertThat(receive.bytes()).isEqualTo(data.length);
                    assertArrayEquals(Arrays.copyOf(data, room + 8), into.toArray(JAVA_BYTE));
                }
            });
        }
        System.gc();
        operations.forEach(this::await);
        checks.forEach(Runnable::run);
    }

    private record Key(int context, int source, int tag) {
        boolean takes(Key message) {
            return context == message.context
                    && (source == Pml.ANY || source == message.source)
                    && (tag == Pml.ANY || tag == message.tag);
        }
    }

    private record Sent(Key key, int id) {}

    private record Posted(Key key, IntBuffer buffer, Operation operation) {}

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 10, 600, 5000})
    final void matchesAsTwoListsSearchedFromTheFrontWould(int tags) {
        start(Map.of());
        Random random = new Random(tags);
        List<Sent> unexpected = new ArrayList<>();
        List<Posted> posted = new ArrayList<>();
        for (int id = 1; id <= 6000; id++) {
            // Sends and receives lead in turn, so both queues grow long and run dry.
            boolean sends = random.nextInt(10) < (id / 750 % 2 == 0 ? 9 : 1);
            int context = random.nextInt(2) * Pml.MAX_CONTEXT;
            int source = !sends && random.nextInt(4) == 0 ? Pml.ANY : random.nextInt(3);
            int tag = !sends && random.nextInt(4) == 0 ? Pml.ANY : random.nextInt(tags) * 64 % sender.pml.maxTag();
            Key key = new Key(context, source, tag);
            if (sends) {
                Payload data = payload(MemorySegment.ofArray(new int[] {id}));
                sender.pml
                        .send(sender.peer(1), context, source, tag, data, false)
                        .release();
                Posted match = posted.stream()
                        .filter(each -> each.key.takes(key))
                        .findFirst()
                        .orElse(null);
                if (posted.remove(match)) {
                    assertMatched(match, new Sent(key, id));
                } else {
                    unexpected.add(new Sent(key, id));
                    driveUntil(() -> receiver.pml.probe(context, source, tag) != null);
                }
            } else if (random.nextInt(20) == 0 && !posted.isEmpty()) {
                Operation cancelled = posted.remove(random.nextInt(posted.size())).operation;
                cancelled.cancel();
                assertThat(cancelled.outcome()).isEqualTo(Outcome.CANCELLED);
                cancelled.release();
            } else {
                Sent match = unexpected.stream()
                        .filter(each -> key.takes(each.key))
                        .findFirst()
                        .orElse(null);
                driveUntil(() -> (receiver.pml.probe(context, source, tag) == null) == (match == null));
                int[] buffer = new int[1];
                Operation operation =
                        receiver.pml.receive(context, source, tag, payload(MemorySegment.ofArray(buffer)));
                Posted receive = new Posted(key, IntBuffer.wrap(buffer), operation);
                if (unexpected.remove(match)) {
                    assertMatched(receive, match);
                } else {
                    posted.add(receive);
                }
            }
        }
        assertThat(posted).noneMatch(receive -> receive.operation.isDone());
    }

    private void assertMatched(Posted receive, Sent message) {
        await(receive.operation);
        assertThat(receive.buffer.get(0)).isEqualTo(message.id);
        assertThat(receive.operation.source()).isEqualTo(message.key.source);
        assertThat(receive.operation.tag()).isEqualTo(message.key.tag);
        receive.operation.release();
    }

    @ParameterizedTest
    @ValueSource(ints = {8, LONG_MESSAGE})
    final void aClaimedMessageIsLeftToWhoeverClaimedIt(int size) {
        start(Map.of());
        Operation first = send(4, filled(Arena.ofAuto(), size, 1));
        driveUntil(() -> receiver.pml.probe(CONTEXT, Pml.ANY, Pml.ANY) != null);
        Envelope claimed = receiver.pml.claim(CONTEXT, Pml.ANY, Pml.ANY);
        assertThat(receiver.pml.claim(CONTEXT, Pml.ANY, Pml.ANY)).isNull();
        byte[] later = new byte[size];
        await(receive(4, MemorySegment.ofArray(later)), send(4, filled(Arena.ofAuto(), size, 2)));
        assertThat(List.of(claimed.source(), claimed.tag(), (int) claimed.bytes()))
                .containsExactly(SOURCE, 4, size);
        byte[] earlier = new byte[size];
        await(receiver.pml.receiveClaimed(claimed, payload(MemorySegment.ofArray(earlier))), first);
        assertThat(earlier).containsOnly(1);
        assertThat(later).containsOnly(2);
    }

    @Test
    final void aSynchronousSendWaitsForItsReceive() {
        start(Map.of());
        Operation send = sender.pml.send(sender.peer(1), CONTEXT, 0, 0, new Payload(), true);
        driveUntil(() -> receiver.pml.probe(CONTEXT, 0, 0) != null);
        assertThat(endsByItself(send)).isFalse();
        await(receiver.pml.receive(CONTEXT, 0, 0, new Payload()), send);
    }

    @Test
    final void postedReceivesAreCancelledAtOnce() {
        start(Map.of());
        List<Operation> receives = new ArrayList<>();
        for (int tag = 0; tag < 20; tag++) {
            receives.add(receive(tag, MemorySegment.ofArray(new byte[tag * 1000])));
        }
        receives.forEach(Operation::cancel);
        assertThat(receives).allMatch(Operation::isDone);
        assertThat(receives).extracting(Operation::outcome).containsOnly(Outcome.CANCELLED);
    }

    @Test
    final void aReceiveWhoseArenaIsClosedFailsAlone() {
        start(Map.of());
        Operation receive;
        try (Arena arena = Arena.ofShared()) {
            receive = receive(1, arena.allocate(LONG_MESSAGE));
        }
        Operation send = send(1, Arena.ofAuto().allocate(LONG_MESSAGE));
        await(send, receive, send(1, MemorySegment.NULL), receive(1, MemorySegment.NULL));
        assertThat(List.of(send.outcome(), receive.outcome())).containsExactly(Outcome.OK, Outcome.BUFFER_LOST);
    }

    /** A PML that cannot tell the receiver must have copied the message. */
    @Test
    final void aSendWhoseArenaIsClosedArrivesWholeOrFailsOnBothSides() {
        start(Map.of());
        Operation send;
        try (Arena arena = Arena.ofShared()) {
            send = send(1, filled(arena, LONG_MESSAGE, 9));
        }
        byte[] arrived = new byte[LONG_MESSAGE];
        Operation receive = receive(1, MemorySegment.ofArray(arrived));
        await(send, receive, send(1, MemorySegment.NULL), receive(1, MemorySegment.NULL));
        List<Outcome> outcomes = List.of(send.outcome(), receive.outcome());
        if (sender.pml.tellsOfLostBuffers()) {
            assertThat(outcomes).containsExactly(Outcome.BUFFER_LOST, Outcome.SENDER_BUFFER_LOST);
        } else {
            assertThat(outcomes).containsOnly(Outcome.OK);
            assertThat(arrived).containsOnly(9);
        }
    }

    @Test
    final void whatNeedsALostPeerFailsAndHoldsNothingUp() {
        start(Map.of());
        Operation unmatched = send(1, Arena.ofAuto().allocate(LONG_MESSAGE));
        Operation synchronous = sender.pml.send(sender.peer(1), CONTEXT, SOURCE, 2, new Payload(), true);
        driveUntil(() -> receiver.pml.probe(CONTEXT, SOURCE, 2) != null);
        sender.context.setFailureHandler(new Bystander());
        receiver.context.setFailureHandler(new Bystander());

        sender.pml.failPeer(sender.peer(1));
        receiver.pml.failPeer(receiver.peer(0));

        assertThat(sender.pml.sendNow(sender.peer(1), CONTEXT, SOURCE, 3, new Payload()))
                .isFalse();
        Operation later = send(3, MemorySegment.NULL);
        await(unmatched, synchronous, later);
        assertThat(List.of(unmatched, synchronous, later))
                .extracting(Operation::outcome)
                .containsOnly(Outcome.PROC_FAILED);
    }

    /** Lets the job go on. */
    private static final class Bystander implements FailureHandler {
        @Override
        public void peerLost(Peer peer, VerbenaException cause) {}

        @Override
        public Error abort(int status, String message) {
            return new AssertionError(message);
        }
    }

    @Test
    final void onlyTheReceivesThatCouldMatchASourceFailWithIt() {
        start(Map.of());
        Operation fromIt = receiver.pml.receive(CONTEXT, 5, 0, new Payload());
        Operation fromAny = receiver.pml.receive(CONTEXT, Pml.ANY, 1, new Payload());
        Operation fromAnother = receiver.pml.receive(CONTEXT, 6, 0, new Payload());
        Operation elsewhere = receiver.pml.receive(0, 5, 0, new Payload());

        receiver.pml.failReceives(CONTEXT, 5, Outcome.PROC_FAILED);
        await(fromIt, fromAny);
        assertThat(endsByItself(fromAnother)).isFalse();
        receiver.pml.failReceives(CONTEXT, Pml.ANY, Outcome.REVOKED);
        await(fromAnother, sender.pml.send(sender.peer(1), 0, 5, 0, new Payload(), false), elsewhere);

        assertThat(List.of(fromIt, fromAny, fromAnother, elsewhere))
                .extracting(Operation::outcome)
                .containsExactly(Outcome.PROC_FAILED, Outcome.PROC_FAILED, Outcome.REVOKED, Outcome.OK);
    }
}
