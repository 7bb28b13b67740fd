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
 *   <li>Contiguous memory with a lasting address is handed to UCX as it is.
 *   <li>Memory that the user could free is copied, since UCX cannot take back a message that it has begun.
 *   <li>Anything else goes through {@link Packing}.
 * </ul>
 */
final class Sender {
    private final ProcessContext process;
    private final Transfers transfers;
    private final long copyLimit;
    private final long eagerLimit;
    private final int maxQueued;
    private final long warningNanos;
    private ScratchPool.Block spare;
    private long heldSends;
    private @Nullable Transfer lastHeld;
    private long lastHeldAt;

    Sender(ProcessContext process, Transfers transfers) {
        this.process = process;
        this.transfers = transfers;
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
    boolean sendNow(Connection to, long tag, Payload data) {
        long size = data.size();
        if (size > copyLimit
                || transfers.queued() >= maxQueued
                || to.throttle.isOverLimit()
                || to.throttle.isSampleDue(size)) {
            return false;
        }
        long address = spare.memory().start();
        if (!copy(data, address)) {
            return false;
        }
        Transfer transfer = transfers.take();
        transfer.to = to;
        transfer.background = Transfer.Background.QUEUED;
        long result = Ucp.send(
                to.endpoint, address, size, tag, transfers.optionsFor(transfer).address(), false);
        if (result > 0) {
            transfer.useCopy(spare);
            spare = process.scratch().take(copyLimit);
        }
        follow(transfer, to, result);
        transfer.release();
        return true;
    }

    Operation send(Connection to, long tag, Payload data, boolean synchronous) {
        Transfer transfer = transfers.take();
        if (synchronous || data.size() > eagerLimit) {
            start(transfer, to, tag, data, true);
        } else if (!to.throttle.isOverLimit() && !to.throttle.isSampleDue(data.size())) {
            start(transfer, to, tag, data, false);
        } else {
            // A sender that never waits has not heard which samples were received.
            transfers.pollBackground();
            if (to.throttle.isOverLimit()) {
                hold(transfer, to, tag, data);
            } else {
                transfer.end(sendSample(to, tag, data));
            }
        }
        return transfer;
    }

    private void hold(Transfer transfer, Connection to, long tag, Payload data) {
        heldSends++;
        lastHeld = transfer;
        lastHeldAt = System.nanoTime();
        start(transfer, to, tag, data, true);
    }

    /** Says so, once, if a sender has been held back for long. */
    void sweep() {
        Connection to = lastHeld == null ? null : lastHeld.to;
        if (to == null || !to.throttle.isOverLimit()) {
            lastHeld = null;
        } else if (System.nanoTime() - lastHeldAt > warningNanos) {
            lastHeld = null;
            process.warn(process.self() + " is held back, because " + to.peer + " has left "
                    + process.settings().text(UcxParams.UNEXPECTED_LIMIT)
                    + " bytes of its messages unreceived.\n  Fix:   Post receives sooner, or raise "
                    + UcxParams.UNEXPECTED_LIMIT + ".");
        }
    }

    private Outcome sendSample(Connection to, long tag, Payload data) {
        Transfer sample = transfers.take();
        sample.release();
        long address = sample.useCopy(process.scratch().take(data.size()));
        if (!copy(data, address)) {
            sample.end(Outcome.BUFFER_LOST);
            return Outcome.BUFFER_LOST;
        }
        sample.to = to;
        sample.background = Transfer.Background.SAMPLE;
        to.throttle.sampleSent();
        long result = Ucp.send(
                to.endpoint,
                address,
                data.size(),
                tag,
                transfers.optionsFor(sample).address(),
                true);
        if (result <= 0) {
            to.throttle.sampleReceived();
        }
        follow(sample, to, result);
        return Outcome.OK;
    }

    private void start(Transfer transfer, Connection to, long tag, Payload data, boolean synchronous) {
        transfer.to = to;
        Options options = transfers.optionsFor(transfer);
        long buffer;
        if (data.isContiguous() && data.memory().hasStableAddress()) {
            transfer.payload.set(data);
            buffer = data.memory().start() + data.offset();
        } else if (data.size() <= copyLimit || data.memory().mayVanish()) {
            buffer = transfer.useCopy(process.scratch().take(data.size()));
            if (!copy(data, buffer)) {
                transfer.end(Outcome.BUFFER_LOST);
                return;
            }
        } else {
            transfer.payload.set(data);
            options.datatype(transfers.packingDatatype());
            buffer = transfer.number;
        }
        follow(transfer, to, Ucp.send(to.endpoint, buffer, data.size(), tag, options.address(), synchronous));
    }

    private void follow(Transfer transfer, Connection to, long result) {
        if (result > 0) {
            transfers.track(transfer, result);
        } else {
            to.check(result);
            transfer.end(Outcome.OK);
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
