package io.verbena.pml.ob1;

import io.verbena.platform.jit.Inline;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A bounded stack of objects that wait to be used again. */
final class Ob1FreeList<T> {
    private static final int LIMIT = 1 << 14;

    private @Nullable Object[] free = new Object[64];
    private int size;

    @SuppressWarnings("unchecked")
    @Nullable
    @Inline
    T take() {
        return size == 0 ? null : (T) free[--size];
    }

    @Inline
    void give(T item) {
        if (size == free.length) {
            if (size == LIMIT) {
                return;
            }
            free = Arrays.copyOf(free, size * 2);
        }
        free[size++] = item;
    }
}
