package io.verbena.btl.openib.qp;

import org.jspecify.annotations.Nullable;

/** Finds something by the number of a queue pair, without boxing it. */
public final class QueuePairTable<T> {
    private int[] numbers = new int[16];
    private @Nullable Object[] values = new Object[numbers.length];
    private int size;

    @SuppressWarnings("unchecked")
    public @Nullable T get(int number) {
        return (T) values[slotOf(number)];
    }

    public void put(int number, T value) {
        if (get(number) == null && 2 * ++size > numbers.length) {
            int[] oldNumbers = numbers;
            @Nullable Object[] oldValues = values;
            numbers = new int[2 * oldNumbers.length];
            values = new Object[numbers.length];
            for (int slot = 0; slot < oldValues.length; slot++) {
                if (oldValues[slot] != null) {
                    store(oldNumbers[slot], oldValues[slot]);
                }
            }
        }
        store(number, value);
    }

    public void remove(int number) {
        int slot = slotOf(number);
        size -= values[slot] == null ? 0 : 1;
        values[slot] = null;
        // Those that follow may have passed this slot by.
        for (slot = next(slot); values[slot] != null; slot = next(slot)) {
            Object value = values[slot];
            values[slot] = null;
            store(numbers[slot], value);
        }
    }

    private void store(int number, @Nullable Object value) {
        int slot = slotOf(number);
        numbers[slot] = number;
        values[slot] = value;
    }

    /** Devices deal numbers in strides, which the multiplication scatters. */
    private int slotOf(int number) {
        int slot = (number * 0x9e37_79b9) >>> Integer.numberOfLeadingZeros(numbers.length - 1);
        while (values[slot] != null && numbers[slot] != number) {
            slot = next(slot);
        }
        return slot;
    }

    private int next(int slot) {
        return (slot + 1) & (numbers.length - 1);
    }
}
