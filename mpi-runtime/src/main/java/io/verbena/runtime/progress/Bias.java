package io.verbena.runtime.progress;

import io.verbena.platform.jit.Inline;
import java.lang.invoke.VarHandle;

/**
 * One thread's standing right to the {@link ProgressToken}, which it uses without an atomic instruction. Such an
 * instruction would wait for the last message's stores to reach the other core.
 *
 * <p>This is Dekker's protocol with all the fencing on one side. The thread writes {@code depth} and then reads
 * {@code revoked}; a rival writes {@code revoked}, fences every thread, and then reads {@code depth}. So at least one sees
 * the other. It relies on no access being compiled to the other side of a fence, as in HotSpot. A bias never passes to another
 * thread, since its own may be about to write {@code depth} long after it was revoked.
 */
final class Bias {
    final long thread;
    private final ProcessBarrier barrier;

    /** Ordered by fences, which cost the interpreter and C1 far less than a {@code VarHandle}'s access modes. */
    private int depth;

    private volatile boolean revoked;

    Bias(long thread, ProcessBarrier barrier) {
        this.thread = thread;
        this.barrier = barrier;
    }

    /** For the favoured thread: takes the token, unless the right has been revoked. */
    @Inline
    boolean enter() {
        int held = depth;
        depth = held + 1;
        VarHandle.releaseFence();
        if (held > 0 || !revoked) {
            return true;
        }
        depth = 0;
        VarHandle.releaseFence();
        return false;
    }

    void exit() {
        VarHandle.releaseFence();
        depth--;
    }

    /** Lets go altogether, and returns how many times the token was held beyond the first. */
    int exitAll() {
        int reentries = depth - 1;
        VarHandle.releaseFence();
        depth = 0;
        return reentries;
    }

    /** For the favoured thread, while it holds the lock proper: no rival is then looking at this. */
    void renew() {
        revoked = false;
    }

    /** For a rival. The token is its own once {@link #isInUse()} is false. */
    void revoke() {
        revoked = true;
        barrier.fenceAllThreads();
    }

    boolean isInUse() {
        int held = depth;
        VarHandle.acquireFence();
        return held > 0;
    }
}
