package io.verbena.runtime.op;

import io.verbena.platform.memory.Copies;
import io.verbena.platform.memory.Memory;
import java.lang.foreign.Arena;

/** Native room for a chunk of one operand. */
final class ReductionOperand {
    /** Small enough that two operands and a result stay in the first-level cache. */
    static final int CHUNK = 8192;

    final Memory memory = Memory.ofLibrary(Arena.ofAuto().allocate(CHUNK, 64));

    /** Returns the address of the copy. */
    long load(Memory from, long offset, int length) {
        Copies.copy(from, offset, memory, 0, length);
        return memory.start();
    }
}
