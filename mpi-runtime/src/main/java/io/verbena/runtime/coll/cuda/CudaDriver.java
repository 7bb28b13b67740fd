package io.verbena.runtime.coll.cuda;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.verbena.mca.VerbenaException;
import io.verbena.runtime.buffer.DeviceMemory;
import io.verbena.runtime.coll.CollComponent;
import io.verbena.runtime.coll.CollModule;
import io.verbena.runtime.coll.schedule.CollGroup;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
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
    private static final int MEMORY_TYPE_DEVICE = 2;

    private final MethodHandle pointerAttribute;
    private final MethodHandle pushContext;
    private final MethodHandle popContext;
    private final MethodHandle toHost;
    private final MethodHandle toDevice;
    private final MethodHandle synchronizeStream;
    private final MemorySegment result = Arena.ofAuto().allocate(JAVA_LONG);

    CudaDriver(String library) {
        try {
            SymbolLookup symbols = SymbolLookup.libraryLookup(library, Arena.global());
            pointerAttribute = bind(symbols, "cuPointerGetAttribute", JAVA_LONG, JAVA_INT, JAVA_LONG);
            pushContext = bind(symbols, "cuCtxPushCurrent_v2", JAVA_LONG);
            popContext = bind(symbols, "cuCtxPopCurrent_v2", JAVA_LONG);
            toHost = bind(symbols, "cuMemcpyDtoH_v2", JAVA_LONG, JAVA_LONG, JAVA_LONG);
            toDevice = bind(symbols, "cuMemcpyHtoD_v2", JAVA_LONG, JAVA_LONG, JAVA_LONG);
            synchronizeStream = bind(symbols, "cuStreamSynchronize", JAVA_LONG);
        } catch (IllegalArgumentException | NoSuchElementException e) {
            throw new VerbenaException(
                    "GPU buffers were asked for, but the CUDA driver " + library + " cannot be used: " + e.getMessage(),
                    "Install NVIDIA's driver, set coll_cuda_library to its path, or set mpi_cuda_support to 0.",
                    e);
        }
    }

    private static MethodHandle bind(SymbolLookup symbols, String name, MemoryLayout... arguments) {
        return Linker.nativeLinker()
                .downcallHandle(symbols.findOrThrow(name), FunctionDescriptor.of(JAVA_INT, arguments));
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
        boolean entered = enterContextOf(deviceAddress);
        try {
            check(call(toHost, hostAddress, deviceAddress, bytes), "cuMemcpyDtoH");
        } finally {
            leaveContext(entered);
        }
    }

    @Override
    public void copyToDevice(long hostAddress, long deviceAddress, long bytes) {
        boolean entered = enterContextOf(deviceAddress);
        try {
            check(call(toDevice, deviceAddress, hostAddress, bytes), "cuMemcpyHtoD");
            // From pageable memory the copy may return before the data has reached the device.
            check(call(synchronizeStream, 0L), "cuStreamSynchronize");
        } finally {
            leaveContext(entered);
        }
    }

    /** Memory from a pool, or mapped by the virtual-memory calls, belongs to no context. */
    private boolean enterContextOf(long address) {
        check(attribute(ATTRIBUTE_CONTEXT, address), "cuPointerGetAttribute");
        long context = result.get(JAVA_LONG, 0);
        if (context != 0) {
            check(call(pushContext, context), "cuCtxPushCurrent");
        }
        return context != 0;
    }

    private void leaveContext(boolean entered) {
        if (entered) {
            check(call(popContext, result.address()), "cuCtxPopCurrent");
        }
    }

    private int attribute(int attribute, long address) {
        try {
            return (int) pointerAttribute.invokeExact(result.address(), attribute, address);
        } catch (Throwable e) {
            throw new LinkageError("cuPointerGetAttribute", e);
        }
    }

    private static int call(MethodHandle function, Object... arguments) {
        try {
            return (int) function.invokeWithArguments(arguments);
        } catch (Throwable e) {
            throw new LinkageError("a call to the CUDA driver", e);
        }
    }

    private static void check(int status, String function) {
        if (status != SUCCESS) {
            throw new MpiError(
                    ErrorClass.BUFFER,
                    "a GPU buffer could not be staged: " + function + " returned CUDA error " + status);
        }
    }
}
