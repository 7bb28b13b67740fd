package mpi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_CHAR_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import io.verbena.runtime.datatype.Predefined;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;

/** Runs the array form of a user's function on copies of two buffers. */
final class ArrayCalls {
    private ArrayCalls() {}

    static void call(UserFunction function, ByteBuffer in, ByteBuffer inOut, int count, Datatype type)
            throws MPIException {
        Predefined base = Datatype.describedBy(type).base();
        if (base == Predefined.BOOLEAN) {
            boolean[] result = flagsOf(inOut);
            function.call(flagsOf(in), result, count, type);
            for (int i = 0; i < result.length; i++) {
                inOut.put(i, (byte) (result[i] ? 1 : 0));
            }
            return;
        }
        ValueLayout layout = switch (base) {
            case CHAR -> JAVA_CHAR_UNALIGNED;
            case SHORT -> JAVA_SHORT_UNALIGNED;
            case INT -> JAVA_INT_UNALIGNED;
            case LONG -> JAVA_LONG_UNALIGNED;
            case FLOAT -> JAVA_FLOAT_UNALIGNED;
            case DOUBLE -> JAVA_DOUBLE_UNALIGNED;
            default -> JAVA_BYTE;
        };
        Object result = arrayOf(inOut, layout);
        function.call(arrayOf(in, layout), result, count, type);
        MemorySegment.copy(result, 0, wholeOf(inOut), layout, 0, inOut.capacity() / base.size());
    }

    private static Object arrayOf(ByteBuffer buffer, ValueLayout layout) {
        int length = buffer.capacity() / (int) layout.byteSize();
        Object array = java.lang.reflect.Array.newInstance(layout.carrier(), length);
        MemorySegment.copy(wholeOf(buffer), layout, 0, array, 0, length);
        return array;
    }

    private static MemorySegment wholeOf(ByteBuffer buffer) {
        return MemorySegment.ofBuffer(buffer.duplicate().clear());
    }

    private static boolean[] flagsOf(ByteBuffer buffer) {
        boolean[] flags = new boolean[buffer.capacity()];
        for (int i = 0; i < flags.length; i++) {
            flags[i] = buffer.get(i) != 0;
        }
        return flags;
    }
}
