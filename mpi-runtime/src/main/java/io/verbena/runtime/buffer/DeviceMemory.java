package io.verbena.runtime.buffer;

/** Memory that has addresses but that the CPU must not touch, such as a GPU's. Failures throw {@code MpiError}. */
public interface DeviceMemory {
    /** Whether a native address is the device's. */
    boolean holds(long address);

    void copyToHost(long deviceAddress, long hostAddress, long bytes);

    void copyToDevice(long hostAddress, long deviceAddress, long bytes);
}
