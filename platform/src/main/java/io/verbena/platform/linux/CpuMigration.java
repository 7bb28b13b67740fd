package io.verbena.platform.linux;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.memory.NativeCall;
import io.verbena.platform.memory.RawMemory;

/** Moves a thread off its CPU. */
@Hot(onFirstUse = true)
public final class CpuMigration {
    /** Room for the 8,192 CPUs that Linux can be built for. */
    private static final int MASK_BYTES = 1024;

    private static final long GET_CPU = NativeCall.libc("sched_getcpu");
    private static final long GET_AFFINITY = NativeCall.libc("sched_getaffinity");
    private static final long SET_AFFINITY = NativeCall.libc("sched_setaffinity");

    /** Not an arena's, whose classes would take milliseconds to load in the middle of a wait. */
    private static final long MASK = NativeCall.leaf(NativeCall.libc("malloc"), MASK_BYTES, 0, 0);

    private CpuMigration() {}

    /**
     * Has the kernel move the calling thread to another CPU that it may use. Its affinity is afterwards as it was.
     *
     * @return false if there is no other, or a sandbox refuses
     */
    public static synchronized boolean leaveCpu() {
        int cpu = (int) NativeCall.leaf(GET_CPU, 0, 0, 0);
        if (MASK == 0
                || cpu < 0
                || cpu >= MASK_BYTES * Byte.SIZE
                || (int) NativeCall.leaf(GET_AFFINITY, 0, MASK_BYTES, MASK) != 0) {
            return false;
        }
        long word = MASK + (long) (cpu / Long.SIZE) * Long.BYTES;
        long allowed = RawMemory.getLong(word);
        RawMemory.putLong(word, allowed & ~(1L << cpu));
        if ((int) NativeCall.leaf(SET_AFFINITY, 0, MASK_BYTES, MASK) != 0) {
            return false;
        }
        RawMemory.putLong(word, allowed);
        NativeCall.leaf(SET_AFFINITY, 0, MASK_BYTES, MASK);
        return true;
    }
}
