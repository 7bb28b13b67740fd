package io.verbena.pml.ob1;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.mca.VerbenaException;
import io.verbena.platform.memory.Memory;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.pml.Pml;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;

/** Delivers fragments made of the input to a rank that has a long send and a receive under way. */
public final class HeaderFuzzer {
    private static final int SIZE = 1000;

    private HeaderFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        HostileNetwork network = new HostileNetwork(new Random(input.length % 4), Map.of());
        MemorySegment buffer = Arena.ofAuto().allocate(3 * SIZE);
        Payload middle = new Payload().setBytes(Memory.of(buffer), SIZE, SIZE);
        network.pml[0].send(network.peerOf(0), 0, 0, 0, middle, false);
        network.pml[0].receive(0, Pml.ANY, Pml.ANY, middle);
        ByteBuffer in = ByteBuffer.wrap(input);
        try {
            while (true) {
                long header0 = Ob1Header.of(in.get() & 0xf, number(in));
                long header1 = Ob1Header.pair((int) number(in), (int) number(in));
                long[] words = new long[in.get() & 7];
                Arrays.setAll(words, _ -> number(in));
                network.inject(header0, header1, MemorySegment.ofArray(words));
                network.context[0].progress().sweep();
                network.pml[0].receive(0, Pml.ANY, Pml.ANY, middle);
            }
        } catch (BufferUnderflowException | VerbenaException endOfInputOrClearError) {
            assertThat(buffer.asSlice(0, SIZE).toArray(JAVA_BYTE)).containsOnly(0);
            assertThat(buffer.asSlice(2 * SIZE).toArray(JAVA_BYTE)).containsOnly(0);
        }
    }

    /** Most take one byte, so that the fuzzer soon hits on the ids and sizes that are in use. */
    private static long number(ByteBuffer in) {
        int first = in.get();
        return first < -100 ? in.getLong() : first < 0 ? -10L * first : first / 32;
    }
}
