package io.verbena.runtime.coll.cuda;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.verbena.mca.VerbenaException;
import io.verbena.platform.linux.NativeLibrary;
import io.verbena.platform.memory.NativeCall;
import io.verbena.runtime.buffer.DeviceMemory;
import io.verbena.runtime.coll.CollComponent;
import io.verbena.runtime.coll.CollModule;
import io.verbena.runtime.coll.schedule.CollGroup;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/**
 * The few calls of the CUDA driver API that staging needs. Each copy runs in the context that owns the buffer, since
 * the thread that completes a request need not be the one that allocated it.
 */
final class CudaDriver implements CollComponent.Provider, DeviceMemory {
    private static final int SUCCESS = 0;
    private static final int ERROR_INVALID_VALUE = 1;
    private static final int ERROR_NOT_INITIALIZED = 3;
    private static final int ERROR_INVALID_CONTEXT = 201;
    private static final int ATTRIBUTE_CONTEXT = 1;
    private static final int ATTRIBUTE_MEMORY_TYPE = 2;
    private static final int ATTRIBUTE_DEVICE_ORDINAL = 9;
    private static final int MEMORY_TYPE_DEVICE = 2;

    private final long pointerAttribute;
    private final long pushContext;
    private final long popContext;
    private final long deviceOfOrdinal;
    private final long retainPrimaryContext;
    private final long toHost;
    private final long toDevice;
    private final long synchronizeStream;
    private final Map<Integer, Long> primaryContexts = new HashMap<>();
    private final MemorySegment result = Arena.ofAuto().allocate(JAVA_LONG);

    CudaDriver(String library) {
        try {
            NativeLibrary symbols = NativeLibrary.open(library);
            pointerAttribute = symbols.address("cuPointerGetAttribute");
            pushContext = symbols.address("cuCtxPushCurrent_v2");
            popContext = symbols.address("cuCtxPopCurrent_v2");
            deviceOfOrdinal = symbols.address("cuDeviceGet");
            retainPrimaryContext = symbols.address("cuDevicePrimaryCtxRetain");
            toHost = symbols.address("cuMemcpyDtoH_v2");
            toDevice = symbols.address("cuMemcpyHtoD_v2");
            synchronizeStream = symbols.address("cuStreamSynchronize");
        } catch (IllegalArgumentException | NoSuchElementException e) {
            throw new VerbenaException(
                    "GPU buffers were asked for, but the CUDA driver " + library + " cannot be used: " + e.getMessage(),
                    "Install NVIDIA's driver, set coll_cuda_library to its path, or set mpi_cuda_support to 0.",
                    e);
        }
    }

    @Override
    public @Nullable CollModule attach(CollGroup group) {
        return null;
    }

    @Override
    public DeviceMemory deviceMemory() {
        return this;
    }

    /** An address that the driver does not know is the host's, and so is any before the application has started it. */
    @Override
    public boolean holds(long address) {
        int status = attribute(ATTRIBUTE_MEMORY_TYPE, address);
        if (status == ERROR_INVALID_VALUE || status == ERROR_NOT_INITIALIZED || status == ERROR_INVALID_CONTEXT) {
            return false;
        }
        check(status, "cuPointerGetAttribute");
        return result.get(JAVA_INT, 0) == MEMORY_TYPE_DEVICE;
    }

    @Override
    public void copyToHost(long deviceAddress, long hostAddress, long bytes) {
        enterContextOf(deviceAddress);
        try {
            check(call(toHost, hostAddress, deviceAddress, bytes), "cuMemcpyDtoH");
        } finally {
            leaveContext();
        }
    }

    @Override
    public void copyToDevice(long hostAddress, long deviceAddress, long bytes) {
        enterContextOf(deviceAddress);
        try {
            check(call(toDevice, deviceAddress, hostAddress, bytes), "cuMemcpyHtoD");
            // From pageable memory the copy may return before the data has reached the device.
            check(call(synchronizeStream, 0, 0, 0), "cuStreamSynchronize");
        } finally {
            leaveContext();
        }
    }

    private void enterContextOf(long address) {
        check(attribute(ATTRIBUTE_CONTEXT, address), "cuPointerGetAttribute");
        long context = result.get(JAVA_LONG, 0);
        check(call(pushContext, context != 0 ? context : primaryContextOf(address), 0, 0), "cuCtxPushCurrent");
    }

    /**
     * Memory from a pool, or mapped by the virtual-memory calls, belongs to a device but to no context. The device's
     * primary context is kept, since the last release would destroy it.
     */
    private long primaryContextOf(long address) {
        check(attribute(ATTRIBUTE_DEVICE_ORDINAL, address), "cuPointerGetAttribute");
        return primaryContexts.computeIfAbsent(result.get(JAVA_INT, 0), ordinal -> {
            check(call(deviceOfOrdinal, result.address(), ordinal, 0), "cuDeviceGet");
            check(call(retainPrimaryContext, result.address(), result.get(JAVA_INT, 0), 0), "cuDevicePrimaryCtxRetain");
            return result.get(JAVA_LONG, 0);
        });
    }

    private void leaveContext() {
        check(call(popContext, result.address(), 0, 0), "cuCtxPopCurrent");
    }

    private int attribute(int attribute, long address) {
        return call(pointerAttribute, result.address(), attribute, address);
    }

    private static int call(long function, long a, long b, long c) {
        return (int) NativeCall.call(function, a, b, c, 0, 0, 0);
    }

    private static void check(int status, String function) {
        if (status != SUCCESS) {
            throw new MpiError(
                    ErrorClass.BUFFER,
                    "a GPU buffer could not be staged: " + function + " returned CUDA error " + status);
        }
    }
}
