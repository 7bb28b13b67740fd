package io.verbena.pml.ob1;

import io.verbena.platform.jit.Inline;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A bounded stack of objects that wait to be used again. */
final class Pool<T> {
    private static final int LIMIT = 1 << 14;

    private @Nullable Object[] idle = new Object[64];
    private int size;

    @SuppressWarnings("unchecked")
    @Nullable
    @Inline
    T take() {
        return size == 0 ? null : (T) idle[--size];
    }

    @Inline
    void give(T item) {
        if (size == idle.length) {
            if (size == LIMIT) {
                return;
            }
            idle = Arrays.copyOf(idle, size * 2);
        }
        idle[size++] = item;
    }
}
