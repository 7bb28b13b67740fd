package io.verbena.runtime.coll.schedule;

import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.memory.Memory;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import java.lang.foreign.MemorySegment;

/**
 * What a rank passes on in place of data once its part of a collective has failed. The steps still run, so nobody waits
 * for ever, and whoever would have used the data fails too.
 */
public final class Poison {
    /** Stands in a flag for the size of the call. */
    public static final long CALL_BYTES = Long.MIN_VALUE;

    static final int BYTES = 2 * Long.BYTES;

    /** Random bits. A message that equals them by chance gives an error, and never a wrong result. */
    private static final long FIRST = 0x9c41_e7b3_5d08_a6f2L;

    private static final long SECOND = 0x37da_0b94_c2e5_718fL;

    static final Memory MESSAGE = Memory.of(MemorySegment.ofArray(new long[] {FIRST, SECOND}));

    private Poison() {}

    /** Whether a message of {@link #BYTES} bytes is poison. */
    @Hot(apart = true)
    static boolean isAt(Memory memory, long offset) {
        return memory.get(offset, Long.BYTES) == FIRST && memory.get(offset + Long.BYTES, Long.BYTES) == SECOND;
    }

    /** The same for a message that has been cut to fewer bytes, but not to none. */
    static boolean beginsAt(Memory memory, long offset, long bytes) {
        for (int i = 0; i < bytes; i++) {
            if (i == BYTES || memory.get(offset + i, 1) != MESSAGE.get(i, 1)) {
                return false;
            }
        }
        return bytes > 0;
    }

    @Cold
    public static MpiError received() {
        return new MpiError(
                ErrorClass.OTHER,
                "the collective failed on another rank, so its result here would be wrong; see that rank's error");
    }
}
