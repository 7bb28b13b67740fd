package io.verbena.runtime.op;

import io.verbena.platform.memory.Memory;
import io.verbena.platform.memory.RawMemory;
import io.verbena.runtime.datatype.Predefined;
import io.verbena.runtime.datatype.TypeMap;
import java.lang.ref.Reference;
import java.util.Objects;

/**
 * Adds doubles in native memory where they lie. C2 leaves this loop scalar, but on data that comes from another core
 * it waits for memory anyway, and so beats the vector loop of {@link Lanes} with its three copies.
 */
public final class NativeSum {
    private NativeSum() {}

    /** Whether this is the operation, and nobody can free the memory under it. */
    public static boolean serves(ReduceOp op, TypeMap type, Memory left, Memory right, Memory out) {
        return op == PredefinedOp.SUM
                && type.uniform() == Predefined.DOUBLE
                && left.hasStableAddress()
                && right.hasStableAddress()
                && out.hasStableAddress()
                && !out.isReadOnly();
    }

    /** Call only if it {@linkplain #serves serves}. */
    public static void add(
            Memory left, long leftOffset, Memory right, long rightOffset, Memory out, long outOffset, long bytes) {
        long x = addressOf(left, leftOffset, bytes);
        long y = addressOf(right, rightOffset, bytes);
        long sum = addressOf(out, outOffset, bytes);
        try {
            for (long done = 0; done < bytes; done += Lanes.BLOCK) {
                add(x + done, y + done, sum + done, (int) Math.min(bytes - done, Lanes.BLOCK) / Double.BYTES);
            }
        } finally {
            Reference.reachabilityFence(left);
            Reference.reachabilityFence(right);
            Reference.reachabilityFence(out);
        }
    }

    private static long addressOf(Memory memory, long offset, long bytes) {
        return memory.start() + Objects.checkFromIndexSize(offset, bytes, memory.size());
    }

    private static void add(long x, long y, long sum, int count) {
        for (int i = 0; i < count; i++) {
            long at = (long) i * Double.BYTES;
            RawMemory.putDouble(sum + at, RawMemory.getDouble(x + at) + RawMemory.getDouble(y + at));
        }
    }
}
