package io.verbena.pml.ob1;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives requests the small numbers by which a peer refers to them. */
final class RequestIds<T> {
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
        T entry = id >= 0 && id < entries.size() ? entries.get(id) : null;
        if (entry == null) {
            throw Ob1Header.malformed("names no rendezvous that is under way");
        }
        return entry;
    }

    /** Those that have a number now. */
    List<T> all() {
        List<T> all = new ArrayList<>();
        for (T entry : entries) {
            if (entry != null) {
                all.add(entry);
            }
        }
        return all;
    }

    void remove(int id) {
        entries.set(id, null);
        if (freeCount == free.length) {
            free = Arrays.copyOf(free, freeCount * 2);
        }
        free[freeCount++] = id;
    }
}
