package io.verbena.runtime.progress;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * One thread's standing right to the {@link ProgressToken}, which it uses without an atomic instruction. Such an
 * instruction would wait for the last message's stores to reach the other core.
 *
 * <p>This is Dekker's protocol with all the fencing on one side. The thread writes {@code depth} and then reads
 * {@code revoked}; a rival writes {@code revoked}, fences every thread, and then reads {@code depth}. So at least one sees
 * the other. It relies on the compiler keeping opaque accesses in order, as HotSpot's do. A bias is never used again once
 * revoked.
 */
final class Bias {
    private static final VarHandle DEPTH;
    private static final VarHandle REVOKED;

    static {
        try {
            DEPTH = MethodHandles.lookup().findVarHandle(Bias.class, "depth", int.class);
            REVOKED = MethodHandles.lookup().findVarHandle(Bias.class, "revoked", boolean.class);
        } catch (ReflectiveOperationException e) {
            throw new ExceptionInInitializerError(e);
        }
    }

    final long thread;
    private final ProcessBarrier barrier;
    private int depth;

    @SuppressWarnings("UnusedVariable") // Reached through REVOKED.
    private boolean revoked;

    Bias(long thread, ProcessBarrier barrier) {
        this.thread = thread;
        this.barrier = barrier;
    }

    /** For the favoured thread: takes the token, unless the right has been revoked. */
    boolean enter() {
        int held = depth;
        DEPTH.setOpaque(this, held + 1);
        if (held > 0 || !(boolean) REVOKED.getOpaque(this)) {
            return true;
        }
        DEPTH.setRelease(this, 0);
        return false;
    }

    void exit() {
        DEPTH.setRelease(this, depth - 1);
    }

    /** Lets go altogether, and returns how many times the token was held beyond the first. */
    int exitAll() {
        int reentries = depth - 1;
        DEPTH.setRelease(this, 0);
        return reentries;
    }

    /** For a rival. The token is its own once {@link #isInUse()} is false. */
    void revoke() {
        REVOKED.setVolatile(this, true);
        barrier.fenceAllThreads();
    }

    boolean isInUse() {
        return (int) DEPTH.getAcquire(this) > 0;
    }
}
