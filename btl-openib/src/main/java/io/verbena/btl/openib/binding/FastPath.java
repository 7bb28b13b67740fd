package io.verbena.btl.openib.binding;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * The verbs that the header defines inline, as calls through the pointers in {@code ibv_context.ops}. None of them
 * blocks, so they are called without the change of thread state that costs most of a native call.
 */
final class FastPath {
    private static final MethodHandle THREE_WORDS = Linker.nativeLinker()
            .downcallHandle(
                    FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG), Linker.Option.critical(false));

    private FastPath() {}

    static MemorySegment function(long context, int offset) {
        return MemorySegment.ofAddress(Struct.i64(context + offset));
    }

    /** Arguments travel in registers, so an {@code int} may be passed as a word too. */
    static int call(MemorySegment function, long first, long second, long third) {
        try {
            return (int) THREE_WORDS.invokeExact(function, first, second, third);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }
}
