package io.verbena.pml.ob1;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.memory.Memory;
import io.verbena.spi.btl.Endpoint;
import io.verbena.spi.memory.Payload;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A fragment of ob1's own, which holds a few words. See {@link Header}. */
@Hot(onFirstUse = true)
final class Control {
    final long[] words = new long[Header.PUT_WORDS];
    private final Memory memory = Memory.of(MemorySegment.ofArray(words));
    private final Payload payload = new Payload();
    private long header0;
    private long header1;
    private @Nullable Endpoint through;

    /** Takes the first {@code count} of {@link #words} as payload. {@code through} is null if any endpoint will do. */
    Control set(long header0, long header1, int count, @Nullable Endpoint through) {
        this.header0 = header0;
        this.header1 = header1;
        this.through = through;
        words(count);
        return this;
    }

    Payload words(int count) {
        return payload.setBytes(memory, 0, (long) count * Long.BYTES);
    }

    @Hot
    boolean offer(Route route) {
        if (through != null && through.isUsable()) {
            return through.send(header0, header1, payload, 0, (int) payload.size());
        }
        return route.send(header0, header1, payload);
    }
}
