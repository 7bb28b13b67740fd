package io.verbena.platform.memory;

import io.verbena.platform.jit.Inline;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** An entry of the {@link MemoryCache}. Threads may race on its fields, since every value that they store is right. */
@SuppressWarnings("ReferenceEquality") // Buffers with equal contents are different memory.
final class KnownBuffer {
    final Memory memory;

    /** The latest of those that the memory suits. */
    Object buffer;

    /** The first, if it can stand for others. A segment's buffer cannot, since each may have a lifetime of its own. */
    private final @Nullable Buffer view;

    /** 0 until it is wanted. */
    private int viewedField;

    KnownBuffer(Object buffer, Memory memory) {
        this.buffer = buffer;
        this.memory = memory;
        view = RawMemory.INTERNAL && buffer instanceof Buffer nio && !RawMemory.isOfSegment(nio) ? nio : null;
    }

    /** Whether another buffer shows the same bytes in the same way. The class tells the order, and who may write. */
    @Inline
    boolean suits(Object object) {
        if (view == null || view.getClass() != object.getClass()) {
            return false;
        }
        Buffer other = (Buffer) object;
        if (view.capacity() != other.capacity()
                || RawMemory.offsetOf(view) != RawMemory.offsetOf(other)
                || RawMemory.isOfSegment(other)) {
            return false;
        }
        if (!view.isDirect()) {
            return RawMemory.baseOf(view) == RawMemory.baseOf(other);
        }
        // An address may have been freed and handed out again, so both must be views of the very same buffer.
        int field = viewedField;
        if (field == 0) {
            field = RawMemory.viewedField(view);
            viewedField = field;
        }
        Object viewed = field < 0 ? null : RawMemory.getReference(view, field);
        return viewed != null && viewed == RawMemory.getReference(other, field);
    }
}
