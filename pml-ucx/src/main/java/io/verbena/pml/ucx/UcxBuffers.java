package io.verbena.pml.ucx;

import io.verbena.platform.memory.Memory;
import io.verbena.spi.job.ProcessContext;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.rcache.RcacheParams;
import io.verbena.spi.rcache.RegistrationCache;
import org.jspecify.annotations.Nullable;

/**
 * Describes to UCX the data of a message that is too long to copy.
 *
 * <ul>
 *   <li>Contiguous memory with a lasting address goes as it is, with a cached registration where that pays.
 *   <li>A GPU's goes as it is, with its memory type.
 *   <li>Anything else goes through {@link UcxGenericDatatype}, and so does what cannot be registered.
 * </ul>
 */
final class UcxBuffers {
    private final ProcessContext process;
    private final UcxWorker worker;
    private final UcxRequests requests;
    private @Nullable UcxPinning pinning;
    private @Nullable RegistrationCache cache;
    private @Nullable Boolean takesGpuMemory;

    UcxBuffers(ProcessContext process, UcxWorker worker, UcxRequests requests) {
        this.process = process;
        this.worker = worker;
        this.requests = requests;
        if (worker.hasRdmaDevice()
                || process.settings().get(RcacheParams.LEAVE_PINNED) > 0
                || UcxPinning.forbidsBareBuffers(process.settings())) {
            cache = pinning().cacheFor(worker);
        }
    }

    UcxPinning pinning() {
        if (pinning == null) {
            pinning = new UcxPinning(process, worker);
        }
        return pinning;
    }

    /** Before 1.19, UCX needs a CUDA context to be current in whichever thread drives it, which may be any. */
    boolean takesGpuMemory() {
        if (takesGpuMemory == null) {
            takesGpuMemory = process.settings().get(UcxParams.GPU_DIRECT)
                    && UcxLibrary.isAtLeast(1, 19)
                    && !UcxPinning.forbidsBareBuffers(process.settings())
                    && worker.supports(UcpRequestParam.CUDA);
        }
        return takesGpuMemory;
    }

    /** Returns the buffer to pass for a request's payload, and adds what goes with it to the parameters. */
    long describe(UcxRequest request, UcpRequestParam param) {
        Payload data = request.payload;
        Memory memory = data.memory();
        if (data.isContiguous() && memory.isOnGpu() && !memory.mayVanish() && takesGpuMemory()) {
            param.memoryType(UcpRequestParam.CUDA);
            return memory.start() + data.offset();
        }
        if (data.isContiguous() && memory.hasStableAddress() && register(request, param)) {
            return memory.start() + data.offset();
        }
        param.datatype(requests.genericDatatype());
        return request.id;
    }

    /** Returns false if UCX is not to have the address. */
    private boolean register(UcxRequest request, UcpRequestParam param) {
        Payload data = request.payload;
        if (cache == null) {
            return true;
        }
        UcxPinning.Way way = pinning().wayFor(data.memory(), data.size());
        if (way != UcxPinning.Way.REGISTERED) {
            return way == UcxPinning.Way.BARE;
        }
        RegistrationCache.Use use = cache.register(data.memory(), data.offset(), data.size(), request.to == null);
        if (use != null) {
            request.hold(use);
            param.memoryHandle(use.localKey());
        }
        return use != null;
    }

    void sweep() {
        if (cache != null) {
            cache.dropSomeStale();
        }
    }

    /** Call once the worker is gone, and before its context is. */
    void close() {
        if (cache != null) {
            cache.dropAll();
        }
        if (pinning != null) {
            pinning.printStatistics();
        }
    }
}
