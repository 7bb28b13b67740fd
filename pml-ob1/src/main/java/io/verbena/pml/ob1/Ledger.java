package io.verbena.pml.ob1;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gives operations the small numbers by which a peer refers to them. */
final class Ledger<T> {
    private final List<@Nullable T> entries = new ArrayList<>();
    private int[] free = new int[16];
    private int freeCount;

    int add(T entry) {
        if (freeCount == 0) {
            entries.add(entry);
            return entries.size() - 1;
        }
        int id = free[--freeCount];
        entries.set(id, entry);
        return id;
    }

    T get(int id) {
        return Objects.requireNonNull(entries.get(id), "a peer named a transfer that is over");
    }

    void remove(int id) {
        entries.set(id, null);
        if (freeCount == free.length) {
            free = Arrays.copyOf(free, freeCount * 2);
        }
        free[freeCount++] = id;
    }
}
