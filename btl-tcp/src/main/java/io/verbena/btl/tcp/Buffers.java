package io.verbena.btl.tcp;

import io.verbena.spi.memory.RawMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;

/** Lends buffers to the links that have bytes in hand, so that an idle link holds none. */
final class Buffers {
    private static final int ALIGNMENT = 64;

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

    void close() {
        arena.close();
    }
}
