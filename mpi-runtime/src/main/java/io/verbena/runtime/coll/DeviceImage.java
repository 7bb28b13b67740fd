package io.verbena.runtime.coll;

import io.verbena.platform.memory.Lifetime;
import io.verbena.platform.memory.Memory;
import io.verbena.runtime.buffer.DeviceMemory;
import io.verbena.runtime.coll.schedule.Schedule;

/** A host copy of the range of a device buffer that a call names. */
final class DeviceImage {
    private final DeviceMemory device;
    private final Memory host;
    private final long deviceAddress;
    private final long bytes;

    /** Copies the range to the host, and makes the pieces refer to the copy. */
    DeviceImage(DeviceMemory device, Memory buffer, Pieces pieces, Schedule schedule) {
        this.device = device;
        long lowest = pieces.lowest();
        deviceAddress = buffer.segment().address() + lowest;
        bytes = pieces.highest() - lowest;
        host = schedule.memory(schedule.scratch(bytes));
        read();
        pieces.shift(-lowest);
    }

    static boolean isNeeded(DeviceMemory device, Memory buffer, Pieces pieces) {
        return buffer.lifetime() != Lifetime.HEAP
                && pieces.lowest() < pieces.highest()
                && device.holds(buffer.segment().address() + pieces.lowest());
    }

    Memory memory() {
        return host;
    }

    void read() {
        device.copyToHost(deviceAddress, host.segment().address(), bytes);
    }

    void writeBack() {
        device.copyToDevice(host.segment().address(), deviceAddress, bytes);
    }
}
