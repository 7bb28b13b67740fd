package io.verbena.btl.tcp;

import io.verbena.platform.memory.Memory;

/** A position in a user's buffer. Mutable, so that a long message makes no garbage. */
final class BufferPosition {
    Memory memory = Memory.EMPTY;
    long offset;

    BufferPosition set(Memory memory, long offset) {
        this.memory = memory;
        this.offset = offset;
        return this;
    }

    void advance(int bytes) {
        offset += bytes;
    }

    void clear() {
        set(Memory.EMPTY, 0);
    }
}
