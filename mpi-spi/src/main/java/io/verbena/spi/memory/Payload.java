package io.verbena.spi.memory;

import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The data of one operation, seen as a packed stream of {@link #size()} bytes. Mutable, so that one object serves many
 * messages: whoever needs it after the call that passed it takes a copy with {@link #set(Payload)}.
 */
@SuppressWarnings({"ReferenceEquality", "MemorySegmentReferenceEquality"}) // RawMemory.ALL is never freed.
public final class Payload {
    private Memory memory = Memory.EMPTY;
    private long origin;
    private long size;
    /** Null when the stream is one run from {@link #origin}. */
    private @Nullable Layout layout;

    /** Becomes {@code count} elements of a layout, the first of which starts {@code origin} bytes into the memory. */
    public Payload set(Memory memory, long origin, long count, Layout layout) {
        boolean contiguous = layout.isContiguous(count);
        setBytes(memory, contiguous ? origin + layout.trueLowerBound() : origin, count * layout.size());
        if (!contiguous) {
            this.layout = layout;
        }
        return this;
    }

    /** Becomes one run of bytes. */
    public Payload setBytes(Memory memory, long offset, long size) {
        this.memory = memory;
        this.origin = offset;
        this.size = size;
        this.layout = null;
        return this;
    }

    public Payload set(Payload other) {
        memory = other.memory;
        origin = other.origin;
        size = other.size;
        layout = other.layout;
        return this;
    }

    /** Becomes empty, and lets the buffer be collected. */
    public Payload clear() {
        return setBytes(Memory.EMPTY, 0, 0);
    }

    public Memory memory() {
        return memory;
    }

    public long size() {
        return size;
    }

    /** Whether the stream is one run in {@link #memory()}, from {@link #offset()}. */
    public boolean isContiguous() {
        return layout == null;
    }

    /** Where a contiguous stream starts in {@link #memory()}. */
    public long offset() {
        return origin;
    }

    /** The address of a contiguous stream that stays put while an operation holds it, and otherwise 0. */
    public long stableAddress() {
        return layout == null && memory.hasStableAddress() ? memory.segment().address() + origin : 0;
    }

    /**
     * Copies a piece of the stream out.
     *
     * @throws BufferLostException if the buffer's arena has been closed
     */
    public void pack(long position, MemorySegment to, long toOffset, long length) {
        if (!isWithinStream(position, length)) {
            return;
        }
        try {
            if (layout != null) {
                layout.pack(memory.segment(), origin, position, to, toOffset, length);
            } else if (to == RawMemory.ALL && BulkCopy.suits(memory, length)) {
                BulkCopy.out(memory, origin + position, to, toOffset, length);
            } else {
                Copies.out(memory.segment(), origin + position, to, toOffset, length);
            }
        } catch (IllegalStateException closed) {
            throw new BufferLostException(closed);
        }
    }

    /**
     * Copies a piece of the stream in.
     *
     * @throws BufferLostException if the buffer's arena has been closed
     */
    public void unpack(long position, MemorySegment from, long fromOffset, long length) {
        if (!isWithinStream(position, length)) {
            return;
        }
        try {
            if (layout != null) {
                layout.unpack(memory.segment(), origin, position, from, fromOffset, length);
            } else if (from == RawMemory.ALL && BulkCopy.suits(memory, length)) {
                BulkCopy.in(from, fromOffset, memory, origin + position, length);
            } else {
                Copies.in(from, fromOffset, memory.segment(), origin + position, length);
            }
        } catch (IllegalStateException closed) {
            throw new BufferLostException(closed);
        }
    }

    /** Positions come off the wire, so one past the end must not reach the rest of the user's buffer. */
    private boolean isWithinStream(long position, long length) {
        Objects.checkFromIndexSize(position, length, size);
        return length > 0;
    }
}
