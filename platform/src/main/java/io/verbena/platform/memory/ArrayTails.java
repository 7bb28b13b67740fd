package io.verbena.platform.memory;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import java.lang.ref.WeakReference;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Turns an array and an offset into a buffer. The same pair gives the same buffer again, which {@link MemoryCache} then knows.
 * The table is held weakly, and any thread may call, as there.
 */
@Hot(onFirstUse = true)
public final class ArrayTails {
    private static final int SLOTS = 1024;

    private static WeakReference<@Nullable Entry @Nullable []> table = new WeakReference<>(null);

    private record Entry(Object array, int offset, Object tail) {}

    private ArrayTails() {}

    /** The tail of a {@code boolean[]}, for which NIO has no buffer. */
    public static final class OfBooleans {
        public final boolean[] array;
        public final int offset;

        private OfBooleans(boolean[] array, int offset) {
            this.array = array;
            this.offset = offset;
        }
    }

    /** The elements from {@code offset} on; null if this is no primitive array, or the offset is outside it. */
    @Hot(apart = true)
    @SuppressWarnings("ReferenceEquality") // Arrays with equal contents are different memory.
    public static @Nullable Object of(Object array, int offset) {
        @Nullable Entry[] entries = table.get();
        // The golden ratio spreads the rows of a matrix, whose offsets have their low bits in common.
        int slot = (System.identityHashCode(array) + ((offset * 0x9E3779B9) >>> 22)) & (SLOTS - 1);
        Entry entry = entries == null ? null : entries[slot];
        if (entry != null && entry.array == array && entry.offset == offset) {
            return entry.tail;
        }
        Object tail = make(array, offset);
        if (tail != null) {
            if (entries == null) {
                entries = new Entry[SLOTS];
                table = new WeakReference<>(entries);
            }
            entries[slot] = new Entry(array, offset, tail);
        }
        return tail;
    }

    @Hot(apart = true)
    private static @Nullable Object make(Object array, int offset) {
        if (array instanceof boolean[] flags) {
            return offset >= 0 && offset <= flags.length ? new OfBooleans(flags, offset) : null;
        }
        Buffer whole = wrap(array);
        return whole != null && offset >= 0 && offset <= whole.capacity()
                ? whole.slice(offset, whole.capacity() - offset)
                : null;
    }

    @Inline
    private static @Nullable Buffer wrap(Object array) {
        if (array instanceof double[] doubles) {
            return DoubleBuffer.wrap(doubles);
        }
        if (array instanceof int[] ints) {
            return IntBuffer.wrap(ints);
        }
        if (array instanceof byte[] bytes) {
            return ByteBuffer.wrap(bytes);
        }
        if (array instanceof long[] longs) {
            return LongBuffer.wrap(longs);
        }
        if (array instanceof float[] floats) {
            return FloatBuffer.wrap(floats);
        }
        if (array instanceof short[] shorts) {
            return ShortBuffer.wrap(shorts);
        }
        return array instanceof char[] chars ? CharBuffer.wrap(chars) : null;
    }
}
