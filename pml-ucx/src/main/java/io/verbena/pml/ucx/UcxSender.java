package io.verbena.pml.ucx;

import io.verbena.mca.Settings;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.memory.Memory;
import io.verbena.platform.memory.ScratchPool;
import io.verbena.spi.job.ProcessContext;
import io.verbena.spi.memory.BufferLostException;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import org.jspecify.annotations.Nullable;

/**
 * Starts sends, each in the cheapest way that is safe.
 *
 * <ul>
 *   <li>A short one is copied, so it is done at once, whatever UCX does with it.
 *   <li>Memory that the user could free is copied, since UCX cannot take back a message that it has begun.
 *   <li>Anything else is for {@link UcxBuffers} to describe.
 * </ul>
 */
final class UcxSender {
    private final ProcessContext process;
    private final UcxRequests requests;
    private final UcxBuffers buffers;
    private final long copyLimit;
    private final long eagerLimit;
    private final int maxQueued;
    private final long warningNanos;
    private ScratchPool.Block spare;
    private long heldSends;
    private @Nullable UcxRequest lastHeld;
    private long lastHeldAt;

    UcxSender(ProcessContext process, UcxRequests requests, UcxBuffers buffers) {
        this.process = process;
        this.requests = requests;
        this.buffers = buffers;
        Settings settings = process.settings();
        eagerLimit = settings.get(UcxParams.EAGER_LIMIT);
        copyLimit = Math.min(eagerLimit, settings.get(UcxParams.COPY_LIMIT));
        maxQueued = settings.get(UcxParams.MAX_QUEUED);
        warningNanos = settings.get(UcxParams.HELD_WARNING) * 1_000_000_000L;
        spare = process.scratch().take(copyLimit);
    }

    long heldSends() {
        return heldSends;
    }

    @Hot
    boolean sendNow(UcxEndpoint to, long tag, Payload data) {
        long size = data.size();
        if (size > copyLimit
                || requests.queued() >= maxQueued
                || to.flowControl.isOverLimit()
                || to.flowControl.isSampleDue(size)) {
            return false;
        }
        long address = spare.memory().start();
        if (!copy(data, address)) {
            return false;
        }
        UcxRequest request = requests.take();
        request.to = to;
        request.background = UcxRequest.Background.QUEUED;
        long result = Ucp.send(
                to.handle, address, size, tag, requests.paramFor(request).address(), false);
        if (result > 0) {
            request.useCopy(spare);
            spare = process.scratch().take(copyLimit);
        }
        follow(request, to, result);
        request.release();
        return true;
    }

    Operation send(UcxEndpoint to, long tag, Payload data, boolean synchronous) {
        UcxRequest request = requests.take();
        if (to.failed) {
            request.end(Outcome.PROC_FAILED);
        } else if (synchronous || data.size() > eagerLimit) {
            start(request, to, tag, data, true);
        } else if (!to.flowControl.isOverLimit() && !to.flowControl.isSampleDue(data.size())) {
            start(request, to, tag, data, false);
        } else {
            // A sender that never waits has not heard which samples were received.
            requests.pollBackground();
            if (to.flowControl.isOverLimit()) {
                hold(request, to, tag, data);
            } else {
                request.end(sendSample(to, tag, data));
            }
        }
        return request;
    }

    private void hold(UcxRequest request, UcxEndpoint to, long tag, Payload data) {
        heldSends++;
        lastHeld = request;
        lastHeldAt = System.nanoTime();
        start(request, to, tag, data, true);
    }

    /** Says so, once, if a sender has been held back for long. */
    void sweep() {
        UcxEndpoint to = lastHeld == null ? null : lastHeld.to;
        if (to == null || to.failed || !to.flowControl.isOverLimit()) {
            lastHeld = null;
        } else if (System.nanoTime() - lastHeldAt > warningNanos) {
            lastHeld = null;
            process.warn(process.self() + " is held back, because " + to.peer + " has left "
                    + process.settings().text(UcxParams.UNEXPECTED_LIMIT)
                    + " bytes of its messages unreceived.\n  Fix:   Post receives sooner, or raise "
                    + UcxParams.UNEXPECTED_LIMIT + ".");
        }
    }

    private Outcome sendSample(UcxEndpoint to, long tag, Payload data) {
        UcxRequest sample = requests.take();
        sample.release();
        ScratchPool.Block block = process.scratch().take(data.size());
        long address = sample.useCopy(block);
        if (!copy(data, address)) {
            sample.end(Outcome.BUFFER_LOST);
            return Outcome.BUFFER_LOST;
        }
        sample.to = to;
        sample.background = UcxRequest.Background.SAMPLE;
        to.flowControl.sampleSent();
        UcpRequestParam param = requests.paramFor(sample);
        sample.payload.setBytes(block.memory(), 0, data.size());
        long buffer = data.size() > copyLimit ? buffers.describe(sample, param) : address;
        long result = Ucp.send(to.handle, buffer, data.size(), tag, param.address(), true);
        if (result <= 0) {
            to.flowControl.sampleReceived();
        }
        follow(sample, to, result);
        return Outcome.OK;
    }

    private void start(UcxRequest request, UcxEndpoint to, long tag, Payload data, boolean synchronous) {
        request.to = to;
        UcpRequestParam param = requests.paramFor(request);
        long buffer = data.stableAddress();
        if (buffer == 0 && (data.size() <= copyLimit || data.memory().mayVanish())) {
            ScratchPool.Block block = process.scratch().take(data.size());
            buffer = request.useCopy(block);
            if (!copy(data, buffer)) {
                request.end(Outcome.BUFFER_LOST);
                return;
            }
            request.payload.setBytes(block.memory(), 0, data.size());
        } else {
            request.payload.set(data);
        }
        if (data.size() > copyLimit) {
            buffer = buffers.describe(request, param);
        }
        follow(request, to, Ucp.send(to.handle, buffer, data.size(), tag, param.address(), synchronous));
    }

    private void follow(UcxRequest request, UcxEndpoint to, long result) {
        if (result > 0) {
            requests.track(request, result);
        } else {
            request.end(to.outcomeOf(result));
        }
    }

    private static boolean copy(Payload data, long to) {
        try {
            data.pack(0, Memory.ALL, to, data.size());
            return true;
        } catch (BufferLostException e) {
            return false;
        }
    }
}
