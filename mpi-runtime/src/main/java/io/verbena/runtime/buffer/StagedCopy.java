package io.verbena.runtime.buffer;

import static java.util.Objects.requireNonNull;

import io.verbena.platform.memory.Lifetime;
import io.verbena.platform.memory.Memory;
import io.verbena.platform.memory.Primitives;
import io.verbena.platform.memory.ScratchPool;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.spi.memory.Layout;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.progress.Epilogue;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import org.jspecify.annotations.Nullable;

/** A packed copy that stands in for a user's buffer. Pooled: end it once, and then forget it. */
public final class StagedCopy implements Epilogue {
    private final UserBuffers edge;
    private ScratchPool.@Nullable Block block;
    private long size;
    /** Where the data goes at the end; null if the operation only reads. */
    private @Nullable Object target;

    private @Nullable Layout layout;
    /** The target's memory, if only one thread may write it. */
    private @Nullable Memory confined;

    StagedCopy(UserBuffers edge) {
        this.edge = edge;
    }

    void begin(@Nullable Object buffer, long count, Layout layout, Access access) {
        size = count * layout.size();
        try {
            block = edge.scratch().take(size);
        } catch (OutOfMemoryError e) {
            throw new MpiError(ErrorClass.NO_MEM, "there is no memory for a copy of " + size + " bytes", e);
        }
        if (access != Access.WRITE) {
            try {
                edge.pack(buffer, 0, count, layout, block.memory(), 0);
            } catch (MpiError e) {
                discard();
                throw e;
            }
        }
        if (access != Access.READ) {
            this.target = buffer;
            this.layout = layout;
            Memory memory = Primitives.areBooleans(buffer) ? Memory.EMPTY : BufferChecks.memoryOf(buffer, access);
            this.confined = memory.lifetime() == Lifetime.CONFINED ? memory : null;
        }
    }

    void describe(Payload payload) {
        payload.setBytes(requireNonNull(block).memory(), 0, size);
    }

    /** Ends the copy after an operation that reports how many bytes it stored, as a receive does. */
    @Override
    public void run(Operation done) {
        finish(done.outcome() == Outcome.CANCELLED ? 0 : done.bytes());
    }

    /** Ends the copy. If the buffer was opened for writing, the stream's first {@code bytes} go to it. */
    public void finish(long bytes) {
        try {
            if (target != null && bytes > 0) {
                edge.unpack(
                        target, 0, requireNonNull(layout), requireNonNull(block).memory(), 0, bytes);
            }
        } finally {
            discard();
        }
    }

    /** Ends the copy, and leaves the user's buffer as it is. */
    public void discard() {
        requireNonNull(block).release();
        block = null;
        target = null;
        layout = null;
        confined = null;
        edge.recycle(this);
    }

    @Override
    public boolean isConfined() {
        return confined != null;
    }

    @Override
    public boolean isForAnotherThread() {
        return confined != null && confined.scope().isAlive() && !confined.isUsableByThisThread();
    }
}
