package io.verbena.spi.memory;

import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import io.verbena.platform.memory.Copies;
import io.verbena.platform.memory.Memory;
import io.verbena.platform.memory.MemoryCache;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * The data of one operation, seen as a packed stream of {@link #size()} bytes. Mutable, so that one object serves many
 * messages: whoever needs it after the call that passed it takes a copy with {@link #set(Payload)}.
 */
@SuppressWarnings("exports") // The methods with raw memory are for our own components.
public final class Payload {
    private Memory memory = Memory.EMPTY;
    private long origin;
    private long size;
    /** Null when the stream is one run from {@link #origin}. */
    private @Nullable Layout layout;

    /** An empty stream, until it is set. */
    public Payload() {}

    /** A new payload of all the bytes of a segment. */
    public static Payload of(MemorySegment bytes) {
        return new Payload().setBytes(Memory.of(bytes), 0, bytes.byteSize());
    }

    /** Becomes {@code count} elements of a layout, the first of which starts {@code origin} bytes into the memory. */
    @Hot
    public Payload set(Memory memory, long origin, long count, Layout layout) {
        boolean contiguous = layout.isContiguous(count);
        setBytes(memory, contiguous ? origin + layout.trueLowerBound() : origin, count * layout.size());
        if (!contiguous) {
            this.layout = layout;
        }
        return this;
    }

    /**
     * Becomes {@code count} elements at the start of a user's buffer, if that is {@linkplain MemoryCache#plain plain}.
     *
     * @return false if nothing was done: the arguments then need the full checks
     */
    @Inline
    public boolean trySet(@Nullable Object buffer, long count, Layout type, boolean writing, boolean blocking) {
        long bytes = type.plainBytes(count);
        Memory found =
                MemoryCache.plain(buffer, bytes >= 0 ? bytes : type.reach(count), type.primitives(), writing, blocking);
        if (found == null) {
            return false;
        }
        if (bytes < 0) {
            set(found, 0, count, type);
        } else {
            memory = found;
            origin = 0;
            size = bytes;
            layout = null;
        }
        return true;
    }

    /** Becomes one run of bytes. */
    @Inline
    public Payload setBytes(Memory memory, long offset, long size) {
        this.memory = memory;
        this.origin = offset;
        this.size = size;
        this.layout = null;
        return this;
    }

    @Inline
    public Payload set(Payload other) {
        memory = other.memory;
        origin = other.origin;
        size = other.size;
        layout = other.layout;
        return this;
    }

    /** Becomes empty, and lets the buffer be collected. */
    public Payload clear() {
        memory = Memory.EMPTY;
        origin = 0;
        size = 0;
        layout = null;
        return this;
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
        return layout == null && memory.hasStableAddress() ? memory.start() + origin : 0;
    }

    /**
     * Copies a piece of the stream out.
     *
     * @throws BufferLostException if the buffer's arena has been closed
     */
    @Hot
    public void pack(long position, Memory to, long toOffset, long length) {
        if (position < 0 || length < 0 || length > size - position) {
            throw outside(position, length);
        }
        try {
            if (layout != null) {
                layout.pack(memory, origin, position, to, toOffset, length);
            } else if (length > 0) {
                Copies.copy(memory, origin + position, to, toOffset, length);
            }
        } catch (IllegalStateException closed) {
            throw new BufferLostException(closed);
        }
    }

    /** Like the other {@code pack}, for a transport that has no lasting {@link Memory}. It makes garbage. */
    public void pack(long position, MemorySegment to, long toOffset, long length) {
        pack(position, Memory.of(to), toOffset, length);
    }

    /**
     * Copies a piece of the stream in.
     *
     * @throws BufferLostException if the buffer's arena has been closed
     */
    @Hot
    public void unpack(long position, Memory from, long fromOffset, long length) {
        if (position < 0 || length < 0 || length > size - position) {
            throw outside(position, length);
        }
        try {
            if (layout != null) {
                layout.unpack(memory, origin, position, from, fromOffset, length);
            } else if (length > 0) {
                Copies.copy(from, fromOffset, memory, origin + position, length);
            }
        } catch (IllegalStateException closed) {
            throw new BufferLostException(closed);
        }
    }

    /** Positions come off the wire, so one past the end must not reach the rest of the user's buffer. */
    @Cold
    private IndexOutOfBoundsException outside(long position, long length) {
        return new IndexOutOfBoundsException(length + " bytes at " + position + " of a stream of " + size);
    }
}
