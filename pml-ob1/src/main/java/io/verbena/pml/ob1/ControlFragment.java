package io.verbena.pml.ob1;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.memory.Memory;
import io.verbena.spi.btl.Endpoint;
import io.verbena.spi.memory.Payload;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A fragment of ob1's own, which holds a few words. See {@link Ob1Header}. */
@Hot(onFirstUse = true)
final class ControlFragment {
    final long[] words = new long[Ob1Header.PUT_WORDS];
    private final Memory memory = Memory.of(MemorySegment.ofArray(words));
    private final Payload payload = new Payload();
    private long header0;
    private long header1;
    private @Nullable Endpoint endpoint;

    /** Takes the first {@code count} of {@link #words} as payload. {@code endpoint} is null if any will do. */
    ControlFragment set(long header0, long header1, int count, @Nullable Endpoint endpoint) {
        this.header0 = header0;
        this.header1 = header1;
        this.endpoint = endpoint;
        words(count);
        return this;
    }

    Payload words(int count) {
        return payload.setBytes(memory, 0, (long) count * Long.BYTES);
    }

    @Hot
    boolean trySend(Ob1Proc proc) {
        if (endpoint != null && endpoint.isUsable()) {
            return endpoint.send(header0, header1, payload, 0, (int) payload.size());
        }
        return proc.send(header0, header1, payload);
    }
}
