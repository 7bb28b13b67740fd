package io.verbena.btl.openib.transport;

import org.jspecify.annotations.Nullable;

/** Finds a lane by the number of its queue pair, without boxing it. */
final class LaneTable {
    private int[] numbers = new int[16];
    private @Nullable QueueLane[] lanes = new QueueLane[numbers.length];
    private int size;

    @Nullable
    QueueLane get(int number) {
        return lanes[slotOf(number)];
    }

    void put(int number, QueueLane lane) {
        if (2 * ++size > numbers.length) {
            int[] oldNumbers = numbers;
            @Nullable QueueLane[] oldLanes = lanes;
            numbers = new int[2 * oldNumbers.length];
            lanes = new QueueLane[numbers.length];
            for (int slot = 0; slot < oldLanes.length; slot++) {
                if (oldLanes[slot] != null) {
                    store(oldNumbers[slot], oldLanes[slot]);
                }
            }
        }
        store(number, lane);
    }

    private void store(int number, @Nullable QueueLane lane) {
        int slot = slotOf(number);
        numbers[slot] = number;
        lanes[slot] = lane;
    }

    /** Devices deal numbers in strides, which the multiplication scatters. */
    private int slotOf(int number) {
        int slot = (number * 0x9e37_79b9) >>> Integer.numberOfLeadingZeros(numbers.length - 1);
        while (lanes[slot] != null && numbers[slot] != number) {
            slot = (slot + 1) & (numbers.length - 1);
        }
        return slot;
    }
}
