package io.verbena.runtime.buffer;

import io.verbena.spi.jit.Cold;
import io.verbena.spi.memory.Layout;
import io.verbena.spi.memory.Lifetime;
import io.verbena.spi.memory.Memory;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.memory.ScratchPool;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * Checks a user's buffer and turns it into memory that components may use from any thread.
 *
 * <p>Most buffers are used in place. Two kinds go through a {@link StagedCopy}: {@code boolean[]}, which cannot be a
 * segment, and a confined arena in a call that returns before the operation ends, since its thread could then free the
 * memory under us. So does a slice that a datatype reaches back from. Call with the progress token held.
 */
public final class BufferEdge {
    private static final int MOST_IDLE_COPIES = 256;

    private final ScratchPool scratch;
    private final ArrayDeque<StagedCopy> idle = new ArrayDeque<>();

    public BufferEdge(ScratchPool scratch) {
        this.scratch = scratch;
    }

    /**
     * Checks a buffer and points {@code payload} at its data, or at a packed copy.
     *
     * @param blocking whether the calling thread stays in the library until the operation is done
     * @return null if the buffer is used in place; else the copy, to be {@linkplain StagedCopy#run finished}
     */
    @Cold
    public @Nullable StagedCopy open(
            Payload payload, @Nullable Object buffer, long count, Layout layout, Access access, boolean blocking) {
        if (!(buffer instanceof boolean[])) {
            Memory memory = BufferChecks.memoryOf(buffer, access);
            if (BufferChecks.fits(memory.size(), 0, count, layout)
                    && (blocking || memory.lifetime() != Lifetime.CONFINED)) {
                payload.set(memory, 0, count, layout);
                return null;
            }
        }
        return stage(payload, buffer, count, layout, access);
    }

    /** Like {@link #open}, but always copies, so that a buffer that is only read is the user's again at once. */
    public StagedCopy stage(Payload payload, @Nullable Object buffer, long count, Layout layout, Access access) {
        BufferChecks.check(buffer, count, layout, access);
        StagedCopy copy = idle.isEmpty() ? new StagedCopy(this) : idle.removeLast();
        copy.begin(buffer, count, layout, access);
        copy.describe(payload);
        return copy;
    }

    /**
     * Copies elements of any buffer, whose bounds have been checked, into a packed stream.
     *
     * @throws io.verbena.runtime.error.MpiError if its arena has been closed, or is another thread's
     */
    public void pack(@Nullable Object buffer, long origin, long count, Layout layout, Memory to, long toOffset) {
        if (buffer instanceof boolean[] flags) {
            Booleans.pack(scratch, flags, origin, count, layout, to, toOffset);
        } else {
            Segments.pack(buffer, origin, count, layout, to, toOffset);
        }
    }

    /** The reverse of {@link #pack}, for the first {@code bytes} of a stream. It touches no other byte of the buffer. */
    public void unpack(@Nullable Object buffer, long origin, Layout layout, Memory from, long fromOffset, long bytes) {
        if (buffer instanceof boolean[] flags) {
            Booleans.unpack(scratch, flags, origin, layout, from, fromOffset, bytes);
        } else {
            Segments.unpack(buffer, origin, layout, from, fromOffset, bytes);
        }
    }

    ScratchPool scratch() {
        return scratch;
    }

    void recycle(StagedCopy copy) {
        if (idle.size() < MOST_IDLE_COPIES) {
            idle.addLast(copy);
        }
    }
}
