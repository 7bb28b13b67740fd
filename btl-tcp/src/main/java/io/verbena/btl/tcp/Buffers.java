package io.verbena.btl.tcp;

import io.verbena.spi.memory.RawMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** Lends buffers to the links that have bytes in hand, so that an idle link holds none. */
final class Buffers {
    private static final int ALIGNMENT = 64;
    private static final int WINDOW_BITS = 30;
    private static final int WINDOWS = 64;

    /** Native memory, of which the bytes from {@code start} to {@code end} are waiting to be dealt with. */
    static final class Chunk {
        final MemorySegment bytes;
        final int capacity;
        private final ByteBuffer view;
        int start;
        int end;

        private Chunk(MemorySegment bytes) {
            // The pool outlives every use, so the channel need not pin the arena for each call.
            this.bytes = RawMemory.ALL.asSlice(bytes.address(), bytes.byteSize());
            view = this.bytes.asByteBuffer();
            capacity = view.capacity();
        }

        ByteBuffer view(int from, int to) {
            return view.limit(to).position(from);
        }

        int size() {
            return end - start;
        }

        /** Moves the waiting bytes to the front of a chunk, which may be this one. */
        void moveTo(Chunk other) {
            int size = size();
            MemorySegment.copy(bytes, start, other.bytes, 0, size);
            other.start = 0;
            other.end = size;
        }
    }

    private final Arena arena = Arena.ofShared();
    private final ArrayDeque<Chunk> idle = new ArrayDeque<>();
    private final int capacity;
    private final @Nullable ByteBuffer[] windows = new ByteBuffer[WINDOWS];
    private final long[] windowNumbers = new long[WINDOWS];

    Buffers(int capacity) {
        this.capacity = capacity;
    }

    Chunk take() {
        Chunk chunk = idle.pollLast();
        return chunk != null ? chunk : allocate(capacity);
    }

    /** A new chunk, for a peer whose fragments are longer than ours. It joins the pool afterwards. */
    Chunk allocate(int size) {
        return new Chunk(arena.allocate(size, ALIGNMENT));
    }

    void giveBack(Chunk chunk) {
        chunk.start = 0;
        chunk.end = 0;
        idle.addLast(chunk);
    }

    /**
     * Shows a channel registered memory, or at least its first 512 MiB, until the next call. Channels take only byte buffers, and one
     * for each message would be garbage, so these are reusable windows on the address space.
     */
    ByteBuffer window(long address, int length) {
        long number = address >>> WINDOW_BITS;
        int slot = (int) (number % WINDOWS);
        ByteBuffer window = windows[slot];
        if (window == null || windowNumbers[slot] != number) {
            window = RawMemory.ALL
                    .asSlice(number << WINDOW_BITS, 3L << (WINDOW_BITS - 1))
                    .asByteBuffer();
            windows[slot] = window;
            windowNumbers[slot] = number;
        }
        int offset = (int) (address - (number << WINDOW_BITS));
        return window.limit(offset + Math.min(length, window.capacity() - offset))
                .position(offset);
    }

    void close() {
        arena.close();
    }
}
