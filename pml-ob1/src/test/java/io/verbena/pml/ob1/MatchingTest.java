package io.verbena.pml.ob1;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.platform.memory.Memory;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.pml.Pml;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import java.lang.foreign.MemorySegment;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares matching with two plain lists, searched from the front. */
class MatchingTest {
    private record Key(int context, int source, int tag) {
        boolean takes(Key message) {
            return context == message.context
                    && (source == Pml.ANY || source == message.source)
                    && (tag == Pml.ANY || tag == message.tag);
        }
    }

    private record Sent(Key key, int id) {}

    private record Posted(Key key, IntBuffer buffer, Operation operation) {}

    private final List<Sent> unexpected = new ArrayList<>();
    private final List<Posted> posted = new ArrayList<>();

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 10, 600, 5000})
    void agreesWithTheModel(int tags) {
        Random random = new Random(tags);
        HostileNetwork network = new HostileNetwork(random, Map.of());
        for (int id = 1; id <= 6000; id++) {
            // Sends and receives lead in turn, so both queues grow long and run dry.
            boolean sends = random.nextInt(10) < (id / 750 % 2 == 0 ? 9 : 1);
            Key key = new Key(random.nextInt(2) * Pml.MAX_CONTEXT, random.nextInt(3), random.nextInt(tags) * 64);
            if (sends) {
                send(network, new Sent(key, id));
            } else if (random.nextInt(20) == 0 && !posted.isEmpty()) {
                Operation cancelled = posted.remove(random.nextInt(posted.size())).operation;
                cancelled.cancel();
                assertThat(cancelled.outcome()).isEqualTo(Outcome.CANCELLED);
                cancelled.release();
            } else {
                receive(
                        network,
                        new Key(
                                key.context,
                                random.nextInt(4) == 0 ? Pml.ANY : key.source,
                                random.nextInt(4) == 0 ? Pml.ANY : key.tag));
            }
        }
        assertThat(posted).noneMatch(receive -> receive.operation.isDone());
    }

    private void send(HostileNetwork network, Sent message) {
        Key key = message.key;
        network.pml[0]
                .send(network.peerOf(0), key.context, key.source, key.tag, payload(new int[] {message.id}), false)
                .release();
        network.settle();
        posted.stream()
                .filter(receive -> receive.key.takes(key))
                .findFirst()
                .ifPresentOrElse(
                        receive -> {
                            posted.remove(receive);
                            assertMatched(receive, message);
                        },
                        () -> unexpected.add(message));
    }

    private void receive(HostileNetwork network, Key key) {
        Optional<Sent> expected =
                unexpected.stream().filter(message -> key.takes(message.key)).findFirst();
        assertThat(network.pml[1].probe(key.context, key.source, key.tag) != null)
                .isEqualTo(expected.isPresent());
        int[] buffer = new int[1];
        Posted receive = new Posted(
                key, IntBuffer.wrap(buffer), network.pml[1].receive(key.context, key.source, key.tag, payload(buffer)));
        expected.ifPresentOrElse(
                message -> {
                    unexpected.remove(message);
                    assertMatched(receive, message);
                },
                () -> posted.add(receive));
    }

    private static void assertMatched(Posted receive, Sent message) {
        assertThat(receive.buffer.get(0)).isEqualTo(message.id);
        assertThat(receive.operation.source()).isEqualTo(message.key.source);
        assertThat(receive.operation.tag()).isEqualTo(message.key.tag);
        receive.operation.release();
    }

    private static Payload payload(int[] word) {
        return new Payload().setBytes(Memory.of(MemorySegment.ofArray(word)), 0, Integer.BYTES);
    }
}
