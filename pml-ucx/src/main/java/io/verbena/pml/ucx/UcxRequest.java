package io.verbena.pml.ucx;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import io.verbena.platform.memory.Memory;
import io.verbena.platform.memory.ScratchPool;
import io.verbena.spi.btl.Registration;
import io.verbena.spi.memory.BufferLostException;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.pml.Pml;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import org.jspecify.annotations.Nullable;

/** One send or receive. It keeps its memory alive for as long as UCX holds the address. */
final class UcxRequest extends Operation {
    /** Why a send that the application counts as done is still with UCX. */
    enum Background {
        NO,
        QUEUED,
        /** See {@link UcxFlowControl}. */
        SAMPLE
    }

    final Payload payload = new Payload();
    /** Never zero, since it also stands in for a pointer. */
    final int id;

    private final UcxRequests owner;
    /** Null for a receive. */
    @Nullable
    UcxEndpoint to;

    Background background = Background.NO;

    // What a receive was posted for.
    int context;
    int source;
    int wantedTag;
    long order;

    private ScratchPool.@Nullable Block copy;
    private @Nullable Registration registration;
    /** Whether there is a copy or a registration to give back. */
    private boolean borrows;

    private long handle;
    private boolean bufferLost;

    /** What a receive that UCX has cancelled ends as; null unless it has been asked to. */
    private @Nullable Outcome whenCancelled;

    /** Whether it has ended for the application while UCX still holds it. It is then never used again. */
    private boolean orphaned;

    UcxRequest(UcxRequests owner, int id) {
        this.owner = owner;
        this.id = id;
    }

    /** Has UCX use this block in place of the payload, and returns its address. */
    long useCopy(ScratchPool.Block block) {
        copy = block;
        borrows = true;
        return block.memory().start();
    }

    /** Keeps the payload registered for as long as UCX has it. */
    void hold(Registration use) {
        registration = use;
        borrows = true;
    }

    void started(long ucxHandle) {
        handle = ucxHandle;
    }

    boolean isWithUcx() {
        return handle != 0;
    }

    /** Whether UCX is done with it. */
    boolean hasEnded() {
        return Ucp.status(handle) != Ucp.IN_PROGRESS;
    }

    void unpack(long position, long from, long length) {
        if (orphaned) {
            return;
        }
        try {
            payload.unpack(position, Memory.ALL, from, length);
        } catch (BufferLostException e) {
            bufferLost = true;
        }
    }

    /** Takes the result from UCX, and completes. */
    @Hot(apart = true)
    void collect(UcpTagRecvInfo info) {
        byte status = to == null ? Ucp.testReceive(handle, info.address()) : Ucp.status(handle);
        abandon();
        if (orphaned) {
            if (to == null && source == Pml.ANY && status == Ucp.OK) {
                throw owner.failMisjudged();
            }
            dropMemory();
        } else if (to != null) {
            end(to.outcomeOf(status));
        } else if (status == Ucp.OK) {
            if (copy != null) {
                unpack(0, copy.memory().start(), info.bytes());
            }
            setStatus(info.source(), info.tag(), info.bytes());
            end(bufferLost ? Outcome.BUFFER_LOST : Outcome.OK);
        } else if (status == Ucp.TRUNCATED) {
            setStatus(info.source(), info.tag(), 0);
            end(Outcome.TRUNCATED);
        } else if (status == Ucp.CANCELED && whenCancelled != null) {
            end(whenCancelled);
        } else {
            owner.holdBroken(this, status);
        }
    }

    /** Lets UCX free the request whenever it ends. */
    void abandon() {
        Ucp.free(handle);
        handle = 0;
    }

    @Hot
    void end(Outcome outcome) {
        dropMemory();
        to = null;
        background = Background.NO;
        bufferLost = false;
        whenCancelled = null;
        complete(outcome);
    }

    @Inline
    void dropMemory() {
        if (borrows) {
            borrows = false;
            if (registration != null) {
                registration.release();
                registration = null;
            }
            if (copy != null) {
                copy.release();
                copy = null;
            }
        }
        payload.clear();
    }

    /** Fails an operation that waits for a lost peer. UCX may never end it, so it keeps the memory that UCX was given. */
    void orphan() {
        if (!orphaned && background == Background.NO) {
            orphaned = true;
            complete(Outcome.PROC_FAILED);
        }
    }

    /** Whether it is a receive, still with UCX, that could match a source of a context. */
    boolean couldMatch(int context, int source) {
        return to == null
                && handle != 0
                && !orphaned
                && this.context == context
                && (source == Pml.ANY || this.source == Pml.ANY || this.source == source);
    }

    /** UCX cannot take a send back. */
    @Override
    public boolean isCancellable() {
        return to == null;
    }

    @Override
    public void cancel() {
        withdraw(Outcome.CANCELLED);
    }

    /** Ends a receive with an outcome, unless it has matched. */
    void withdraw(Outcome outcome) {
        if (askToCancel(outcome) && hasEnded()) {
            owner.collectNow(this);
        }
    }

    /** Cancels a receive with UCX alone, and returns whether it had not matched. */
    boolean takeBack() {
        if (whenCancelled != null || hasEnded()) {
            return false;
        }
        Ucp.cancel(owner.worker(), handle);
        return Ucp.status(handle) == Ucp.CANCELED;
    }

    /** Only a receive can be cancelled. */
    boolean askToCancel(Outcome outcome) {
        if (to != null || handle == 0) {
            return false;
        }
        whenCancelled = outcome;
        Ucp.cancel(owner.worker(), handle);
        return true;
    }

    @Override
    @Hot
    protected void recycle() {
        if (!orphaned) {
            owner.recycle(this);
        }
    }
}
