package io.verbena.btl.openib.binding;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.memory.NativeCall;

/**
 * The verbs that the header defines inline, as calls through the pointers in {@code ibv_context.ops}. None of them
 * blocks, so they are called without the change of thread state that costs most of a native call.
 */
@Hot
final class FastPath {
    private FastPath() {}

    static long function(long context, int offset) {
        return Struct.i64(context + offset);
    }

    static int call(long function, long first, long second, long third) {
        return (int) NativeCall.leaf(function, first, second, third);
    }
}
