package io.verbena.btl.tcp;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.memory.Copies;
import io.verbena.platform.memory.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;

/** Lends buffers to the links that have bytes in hand, so that an idle link holds none. */
final class TcpBufferPool {
    private static final int ALIGNMENT = 64;

    /** Native memory, of which the bytes from {@code start} to {@code end} are waiting to be dealt with. */
    static final class Chunk {
        final long address;
        final int capacity;

        int start;
        int end;

        private Chunk(MemorySegment bytes) {
            address = bytes.address();
            capacity = (int) bytes.byteSize();
        }

        int size() {
            return end - start;
        }

        /** Moves the waiting bytes to the front of a chunk, which may be this one. */
        void moveTo(Chunk other) {
            int size = size();
            Copies.copy(Memory.ALL, address + start, Memory.ALL, other.address, size);
            other.start = 0;
            other.end = size;
        }
    }

    private final Arena arena = Arena.ofShared();
    private final ArrayDeque<Chunk> idle = new ArrayDeque<>();
    private final int capacity;

    TcpBufferPool(int capacity) {
        this.capacity = capacity;
    }

    @Hot
    Chunk take() {
        Chunk chunk = idle.pollLast();
        return chunk != null ? chunk : allocate(capacity);
    }

    /** A new chunk, for a peer whose fragments are longer than ours. It joins the pool afterwards. */
    Chunk allocate(int size) {
        return new Chunk(arena.allocate(size, ALIGNMENT));
    }

    @Hot
    void giveBack(Chunk chunk) {
        chunk.start = 0;
        chunk.end = 0;
        idle.addLast(chunk);
    }

    void close() {
        arena.close();
    }
}
