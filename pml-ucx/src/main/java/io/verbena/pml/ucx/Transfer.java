package io.verbena.pml.ucx;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.memory.Memory;
import io.verbena.platform.memory.ScratchPool;
import io.verbena.spi.memory.BufferLostException;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import org.jspecify.annotations.Nullable;

/** One send or receive. It keeps its memory alive for as long as UCX holds the address. */
final class Transfer extends Operation {
    /** Why a send that the application counts as done is still with UCX. */
    enum Background {
        NO,
        QUEUED,
        /** See {@link Throttle}. */
        SAMPLE
    }

    final Payload payload = new Payload();
    /** Never zero, since it also stands in for a pointer. */
    final int number;

    private final Transfers owner;
    /** Null for a receive. */
    @Nullable
    Connection to;

    Background background = Background.NO;
    private ScratchPool.@Nullable Block copy;
    private long request;
    private boolean bufferLost;
    private boolean cancelled;

    Transfer(Transfers owner, int number) {
        this.owner = owner;
        this.number = number;
    }

    /** Has UCX use this block in place of the payload, and returns its address. */
    long useCopy(ScratchPool.Block block) {
        copy = block;
        return block.memory().start();
    }

    void started(long ucxRequest) {
        request = ucxRequest;
    }

    boolean isWithUcx() {
        return request != 0;
    }

    /** Whether UCX is done with it. */
    boolean hasEnded() {
        return Ucp.status(request) != Ucp.IN_PROGRESS;
    }

    void unpack(long position, long from, long length) {
        try {
            payload.unpack(position, Memory.ALL, from, length);
        } catch (BufferLostException e) {
            bufferLost = true;
        }
    }

    /** Takes the result from UCX, and completes. */
    @Hot(apart = true)
    void collect(Match match) {
        byte status = to == null ? Ucp.testReceive(request, match.address()) : Ucp.status(request);
        abandon();
        if (to != null) {
            to.check(status);
            end(Outcome.OK);
        } else if (status == Ucp.OK) {
            if (copy != null) {
                unpack(0, copy.memory().start(), match.bytes());
            }
            setStatus(match.source(), match.tag(), match.bytes());
            end(bufferLost ? Outcome.BUFFER_LOST : Outcome.OK);
        } else if (status == Ucp.TRUNCATED) {
            setStatus(match.source(), match.tag(), 0);
            end(Outcome.TRUNCATED);
        } else if (status == Ucp.CANCELED && cancelled) {
            end(Outcome.CANCELLED);
        } else {
            throw owner.failToReceive(status);
        }
    }

    /** Lets UCX free the request whenever it ends. */
    void abandon() {
        Ucp.free(request);
        request = 0;
    }

    @Hot
    void end(Outcome outcome) {
        if (copy != null) {
            copy.release();
            copy = null;
        }
        payload.clear();
        to = null;
        background = Background.NO;
        bufferLost = false;
        cancelled = false;
        complete(outcome);
    }

    /** UCX cannot take a send back. */
    @Override
    public boolean isCancellable() {
        return to == null;
    }

    @Override
    public void cancel() {
        if (askToCancel() && hasEnded()) {
            owner.collectNow(this);
        }
    }

    /** Only a receive can be cancelled. */
    boolean askToCancel() {
        if (to != null || request == 0) {
            return false;
        }
        cancelled = true;
        Ucp.cancel(owner.worker(), request);
        return true;
    }

    @Override
    @Hot
    protected void recycle() {
        owner.recycle(this);
    }
}
