package io.verbena.spi.memory;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.platform.memory.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;

class PayloadTest {
    @Test
    void aClosedArenaIsALostBuffer() {
        MemorySegment closed;
        try (Arena arena = Arena.ofShared()) {
            closed = arena.allocate(64);
        }
        Payload payload = new Payload().setBytes(Memory.of(ByteBuffer.allocateDirect(64)), 0, 64);
        assertThatThrownBy(() -> payload.pack(0, closed, 0, 64)).isInstanceOf(BufferLostException.class);
    }
}
