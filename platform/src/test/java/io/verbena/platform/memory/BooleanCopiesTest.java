package io.verbena.platform.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import org.junit.jupiter.api.Test;

class BooleanCopiesTest {
    @Test
    void anyByteButZeroBecomesTrueAndLeavesAsOne() {
        byte[] bytes = new byte[259];
        byte[] expected = new byte[bytes.length + 2];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) i;
            expected[i + 1] = (byte) (bytes[i] == 0 ? 0 : 1);
        }
        boolean[] flags = new boolean[expected.length];
        BooleanCopies.fromBytes(Memory.of(MemorySegment.ofArray(bytes)), 0, flags, 1, bytes.length);
        byte[] back = new byte[flags.length];
        BooleanCopies.toBytes(flags, 0, flags.length, Memory.of(MemorySegment.ofArray(back)), 0);
        assertThat(back).isEqualTo(expected);
    }
}
