package io.verbena.runtime.datatype;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import io.verbena.platform.memory.BlockCopies;
import io.verbena.platform.memory.Copies;
import io.verbena.platform.memory.Memory;

/** The direction in which bytes move between a buffer and a packed stream. */
@Hot(onFirstUse = true)
enum Mover {
    PACK,
    UNPACK;

    void move(Memory buffer, long place, Memory stream, long at, long length) {
        if (this == PACK) {
            Copies.copy(buffer, place, stream, at, length);
        } else {
            Copies.copy(stream, at, buffer, place, length);
        }
    }

    /** Moves {@code count} blocks that lie {@code stride} bytes apart in the buffer. */
    @Inline
    void moveBlocks(Memory buffer, long place, long stride, Memory stream, long at, long block, long count) {
        moveBlocks(buffer, place, stride, stream, at, block, block, count);
    }

    /** The same for blocks that lie {@code step} bytes apart in the stream. */
    @Inline
    void moveBlocks(Memory buffer, long place, long stride, Memory stream, long at, long step, long block, long count) {
        if (this == PACK) {
            BlockCopies.copy(buffer, place, stride, stream, at, step, block, count);
        } else {
            BlockCopies.copy(stream, at, step, buffer, place, stride, block, count);
        }
    }
}
