package io.verbena.btl.openib.transport;

import org.jspecify.annotations.Nullable;

/** Finds a channel by the number of its queue pair, without boxing it. */
final class QueuePairTable {
    private int[] numbers = new int[16];
    private @Nullable SendReceiveChannel[] channels = new SendReceiveChannel[numbers.length];
    private int size;

    @Nullable
    SendReceiveChannel get(int number) {
        return channels[slotOf(number)];
    }

    void put(int number, SendReceiveChannel channel) {
        if (2 * ++size > numbers.length) {
            int[] oldNumbers = numbers;
            @Nullable SendReceiveChannel[] oldChannels = channels;
            numbers = new int[2 * oldNumbers.length];
            channels = new SendReceiveChannel[numbers.length];
            for (int slot = 0; slot < oldChannels.length; slot++) {
                if (oldChannels[slot] != null) {
                    store(oldNumbers[slot], oldChannels[slot]);
                }
            }
        }
        store(number, channel);
    }

    private void store(int number, @Nullable SendReceiveChannel channel) {
        int slot = slotOf(number);
        numbers[slot] = number;
        channels[slot] = channel;
    }

    /** Devices deal numbers in strides, which the multiplication scatters. */
    private int slotOf(int number) {
        int slot = (number * 0x9e37_79b9) >>> Integer.numberOfLeadingZeros(numbers.length - 1);
        while (channels[slot] != null && numbers[slot] != number) {
            slot = (slot + 1) & (numbers.length - 1);
        }
        return slot;
    }
}
