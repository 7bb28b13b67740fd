package io.verbena.runtime.coll.schedule;

import io.verbena.mca.VerbenaException;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.memory.RawMemory;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.spi.job.ProcessContext;

/** Flags in shared memory. Each has 16 bytes: a counter, and then the size of the call that last raised it. */
@Hot
public final class Flags {

    private static final int FLAG_BYTES = 16;
    private static final int INLINE_BYTES = 64 - FLAG_BYTES;

    /** Two cache lines, since processors fetch them in pairs. */
    public static final int LINE = 128;

    private Flags() {}

    /** How far behind its flag some data lies. Short data shares the flag's cache line. */
    public static int dataOffset(long bytes) {
        return bytes <= INLINE_BYTES ? FLAG_BYTES : LINE;
    }

    /** Publishes all earlier writes. The release store pairs with the acquiring load of {@link #isRaised}. */
    public static void raise(long address, long value, long callBytes) {
        RawMemory.putLong(address + Long.BYTES, callBytes);
        RawMemory.putLongRelease(address, value);
    }

    public static boolean isRaised(long address, long value) {
        return RawMemory.getLongAcquire(address) >= value;
    }

    /** The size of the call that raised a flag. */
    public static long callBytes(long address) {
        return RawMemory.getLong(address + Long.BYTES);
    }

    /** The error of two ranks whose calls differ in size, or of {@link Poison}. Above the tolerance their steps differ, and the job ends. */
    public static MpiError unequal(ProcessContext context, int rank, long ours, long theirs, int tolerance) {
        if (theirs == Poison.CALL_BYTES) {
            return Poison.received();
        }
        String problem = "rank " + rank + " passed " + ours + " bytes to a collective, and another rank " + theirs;
        if (Math.max(ours, theirs) > tolerance) {
            throw context.fail(
                    new VerbenaException(
                            (theirs > ours ? "MPI_ERR_TRUNCATE: " : "MPI_ERR_COUNT: ") + problem,
                            "Call the same collectives in the same order on every rank, with counts and datatypes that agree."));
        }
        return new MpiError(theirs > ours ? ErrorClass.TRUNCATE : ErrorClass.COUNT, problem);
    }
}
