package io.verbena.runtime.op;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Native room for a chunk of one operand. */
final class Operand {
    /** Small enough that two operands and a result stay in the first-level cache. */
    static final int CHUNK = 8192;

    final MemorySegment segment = Arena.ofAuto().allocate(CHUNK, 64);
    final ByteBuffer bytes = segment.asByteBuffer().order(ByteOrder.nativeOrder());

    void load(MemorySegment from, long offset, int length) {
        MemorySegment.copy(from, offset, segment, 0, length);
    }
}
