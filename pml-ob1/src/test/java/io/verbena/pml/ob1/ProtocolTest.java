package io.verbena.pml.ob1;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.platform.memory.Memory;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.pml.Pml;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ProtocolTest {
    private static final byte UNTOUCHED = 0x55;

    private record Transfer(MemorySegment buffer, Operation operation) {}

    private static MemorySegment allocate(Random random, int size) {
        return random.nextInt(4) == 0
                ? MemorySegment.ofArray(new byte[size])
                : Arena.ofAuto().allocate(size);
    }

    private static Payload payload(MemorySegment buffer, long size) {
        return new Payload().setBytes(Memory.of(buffer), 0, size);
    }

    private static int anySize(Random random) {
        return random.nextInt(random.nextBoolean() ? 2 * HostileNetwork.EAGER_LIMIT : 12_000);
    }

    @Test
    void messagesArriveWholeAndInOrderWhateverTheNetworkDoes() {
        long bytesPut = 0;
        for (int seed = 0; seed < 150; seed++) {
            Random random = new Random(seed);
            HostileNetwork network =
                    new HostileNetwork(random, Map.of("pml_ob1_unexpected_size", seed % 2 == 0 ? "2k" : "0"));
            List<Transfer> sends = new ArrayList<>();
            List<Transfer> receives = new ArrayList<>();
            while (sends.size() < 40 || receives.size() < 40) {
                int action = random.nextInt(8);
                if (action == 0 && sends.size() < 40) {
                    byte[] bytes = new byte[anySize(random)];
                    random.nextBytes(bytes);
                    MemorySegment buffer = allocate(random, bytes.length).copyFrom(MemorySegment.ofArray(bytes));
                    sends.add(new Transfer(
                            buffer,
                            network.pml[0].send(
                                    network.peerOf(0),
                                    5,
                                    0,
                                    sends.size(),
                                    payload(buffer, bytes.length),
                                    random.nextInt(5) == 0)));
                } else if (action == 1 && receives.size() < 40) {
                    MemorySegment buffer = allocate(random, anySize(random) + 8).fill(UNTOUCHED);
                    receives.add(new Transfer(
                            buffer,
                            network.pml[1].receive(5, Pml.ANY, Pml.ANY, payload(buffer, buffer.byteSize() - 8))));
                } else {
                    network.step();
                }
            }
            network.settle();
            for (int i = 0; i < 40; i++) {
                assertDelivered(sends.get(i), receives.get(i), i);
            }
            assertThat(network.openRegistrations).isZero();
            bytesPut += network.bytesPut;
        }
        assertThat(bytesPut).isPositive();
    }

    private static void assertDelivered(Transfer send, Transfer receive, int tag) {
        long stored = Math.min(send.buffer.byteSize(), receive.buffer.byteSize() - 8);
        assertThat(send.operation.isDone() && receive.operation.isDone()).isTrue();
        assertThat(receive.operation.tag()).isEqualTo(tag);
        assertThat(receive.operation.bytes()).isEqualTo(stored);
        assertThat(receive.operation.outcome())
                .isEqualTo(stored < send.buffer.byteSize() ? Outcome.TRUNCATED : Outcome.OK);
        MemorySegment expected = MemorySegment.ofArray(new byte[(int) receive.buffer.byteSize()])
                .fill(UNTOUCHED)
                .copyFrom(send.buffer.asSlice(0, stored));
        assertThat(receive.buffer.mismatch(expected)).isEqualTo(-1);
    }

    @Test
    void aRunawaySenderIsHeldBackWithAWarningAndLetGoAgain() throws InterruptedException {
        HostileNetwork network = new HostileNetwork(
                new Random(3), Map.of("pml_ob1_unexpected_size", "16k", "pml_ob1_held_warning_s", "1"));
        int sent = 0;
        Operation last;
        do {
            last = network.pml[0].send(network.peerOf(0), 0, 0, 0, new Payload(), false);
            network.settle();
            assertThat(++sent).isLessThan(100);
        } while (last.isDone());
        Thread.sleep(1100);
        network.step();
        assertThat(network.ranks[1].warnings)
                .singleElement()
                .asString()
                .contains("rank 1", "rank 0", "pml_ob1_unexpected_size");

        for (int i = 0; i < sent; i++) {
            network.pml[1].receive(0, 0, 0, new Payload());
        }
        Operation afterwards = last;
        network.settle();
        assertThat(afterwards.isDone()).isTrue();
        afterwards = network.pml[0].send(network.peerOf(0), 0, 0, 0, new Payload(), false);
        network.settle();
        assertThat(afterwards.isDone()).isTrue();
    }

    @Test
    void aPeerThatIsLostAtAnyMomentLeavesNothingOpenAndNoWrongData() {
        int failures = 0;
        for (int seed = 0; seed < 300; seed++) {
            Random random = new Random(seed);
            HostileNetwork network = new HostileNetwork(random, Map.of());
            Map<Operation, MemorySegment> receives = new HashMap<>();
            List<Operation> operations = new ArrayList<>();
            for (int tag = 0; tag < 6; tag++) {
                int size = 1 + random.nextInt(4000);
                MemorySegment out = Arena.ofAuto().allocate(size).fill((byte) 7);
                MemorySegment in = Arena.ofAuto().allocate(size);
                operations.add(network.pml[0].send(
                        network.peerOf(0), 0, 0, tag, new Payload().setBytes(Memory.of(out), 0, size), false));
                receives.put(network.pml[1].receive(0, 0, tag, new Payload().setBytes(Memory.of(in), 0, size)), in);
            }
            for (int steps = random.nextInt(80); steps > 0; steps--) {
                network.step();
            }

            network.pml[0].failPeer(network.peerOf(0));
            network.settle();
            network.pml[1].failReceives(0, 0, Outcome.PROC_FAILED);
            network.pml[1].failPeer(network.peerOf(1));
            network.settle();

            operations.addAll(receives.keySet());
            assertThat(operations).as("seed %d", seed).allMatch(Operation::isDone);
            assertThat(network.openRegistrations).as("seed %d", seed).isZero();
            for (Map.Entry<Operation, MemorySegment> receive : receives.entrySet()) {
                if (receive.getKey().outcome() == Outcome.OK) {
                    assertThat(receive.getValue().toArray(JAVA_BYTE)).containsOnly(7);
                } else {
                    failures++;
                }
            }
        }
        assertThat(failures).isBetween(300, 1700);
    }
}
