package io.verbena.runtime.osc;

import io.verbena.runtime.error.MpiError;
import io.verbena.spi.pml.RemoteWindow;
import io.verbena.spi.progress.Awaitable;
import io.verbena.spi.progress.Epilogue;
import io.verbena.spi.progress.Operation;
import org.jspecify.annotations.Nullable;

/** What an origin knows of one rank of a window. As an epilogue, it reports that rank's failures to a request. */
final class Target implements Epilogue {
    /** A passive epoch's hold on the target. */
    enum Hold {
        NONE,
        /** In an epoch of {@code lockAll}, but not accessed, so not asked yet. */
        DEFERRED,
        /** In an epoch whose user vouches that nobody competes. */
        UNCHECKED,
        SHARED,
        EXCLUSIVE
    }

    final int rank;
    final long size;
    final long dispUnit;

    /** Of the buffer that is its window; see {@code TypeChecks.kindOf}. */
    final int kind;

    /** The memory, if this process can load and store it. */
    final @Nullable Region region;

    /** Null if no device puts to it or gets from it. */
    @Nullable
    RemoteWindow route;

    Hold hold = Hold.NONE;
    /** Whether it is in the group of the current {@code start}. */
    boolean started;
    /** The receive of its post or the taking of its lock, which accesses wait for. */
    @Nullable
    Operation admission;
    /** Pieces that are not complete at this end. */
    int pending;
    /** Whether it has been sent data and has not confirmed it. */
    boolean unconfirmed;
    /** Whether it is in the list of those that a window-wide flush looks at. */
    boolean listed;

    /** Whether a thread is in an accumulate of the {@link AtomicPath}. */
    boolean updating;

    private @Nullable MpiError failure;

    // What accesses wait for, made once so that they leave no garbage.
    final Awaitable drained = () -> pending == 0;
    final Awaitable admitted = this::takeAdmission;
    final Awaitable hasRoom;

    Target(int rank, long size, long dispUnit, int kind, @Nullable Region region, int maxPending) {
        hasRoom = () -> pending < maxPending;
        this.rank = rank;
        this.size = size;
        this.dispUnit = dispUnit;
        this.kind = kind;
        this.region = region;
    }

    /** Keeps a failure for the next call that completes accesses to this rank. */
    void fail(MpiError error) {
        failure = failure == null ? error : failure;
    }

    @Nullable
    MpiError takeFailure() {
        MpiError taken = failure;
        if (taken != null) {
            failure = null;
        }
        return taken;
    }

    @Override
    public void run(Operation done) {
        MpiError error = takeFailure();
        if (error != null) {
            throw error;
        }
    }

    /** Several threads may wait for one admission. */
    private boolean takeAdmission() {
        if (admission != null && admission.isDone()) {
            admission.release();
            admission = null;
        }
        return admission == null;
    }
}
