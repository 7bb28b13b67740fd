package io.verbena.platform.jit;

import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.LongBinaryOperator;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;

/**
 * Puts the code of some method handles into the AOT cache. {@code java.lang.foreign} makes handles of a dozen shapes when
 * it starts, and each rank would generate a class for each, and have C1 compile the generator. JDK 25 keeps only the
 * shapes of lambdas, so these are lambdas of the same shapes. {@code -Djava.lang.invoke.MethodHandle.TRACE_RESOLVE=true}
 * shows which are missing.
 */
@SuppressWarnings("UnusedMethod") // Only their shapes matter.
final class HandleShapes {
    private interface FromAddress {
        Object apply(long address, Object layout);
    }

    private interface Stride {
        long apply(long base, long index, long stride, long bound);
    }

    private interface Check {
        void apply(Object segment, long offset, Object layout);
    }

    private interface SliceBySize {
        Object apply(MemorySegment segment, long offset, long size);
    }

    private interface SliceByLayout {
        Object apply(MemorySegment segment, long offset, MemoryLayout layout);
    }

    private HandleShapes() {}

    /** Links them; none is ever called. */
    static List<Object> link() {
        return List.of(
                (ToLongFunction<Object>) _ -> 0,
                (LongFunction<Object>) _ -> "",
                (LongBinaryOperator) (_, _) -> 0,
                (FromAddress) (_, _) -> "",
                (Stride) (_, _, _, _) -> 0,
                (Check) (_, _, _) -> {},
                (SliceBySize) MemorySegment::asSlice,
                (SliceByLayout) MemorySegment::asSlice);
    }
}
