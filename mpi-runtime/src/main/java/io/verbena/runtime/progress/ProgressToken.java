package io.verbena.runtime.progress;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.locks.LockSupport;

/** The one lock that guards the runtime and every component. Re-entrant, and built for the case of no rival. */
@SuppressWarnings("ThreadPriorityCheck") // Yielding is how a wait shares a crowded host.
final class ProgressToken {
    private static final VarHandle OWNER;
    private static final VarHandle RIVALS;
    private static final int SPINS = 64;
    private static final int YIELDS = 1000;
    private static final long PARK_NANOS = 20_000;

    static {
        try {
            OWNER = MethodHandles.lookup().findVarHandle(ProgressToken.class, "owner", long.class);
            RIVALS = MethodHandles.lookup().findVarHandle(ProgressToken.class, "rivals", int.class);
        } catch (ReflectiveOperationException e) {
            throw new ExceptionInInitializerError(e);
        }
    }

    /** The holder's thread id, or 0. An id and not the thread, to spare the collector's write barrier. */
    private long owner;

    private volatile int rivals;
    private int reentries;
    private int acquisitions;

    void acquire() {
        long me = Thread.currentThread().threadId();
        if (owner == me) {
            reentries++;
            return;
        }
        if (!OWNER.compareAndSet(this, 0L, me)) {
            contend(me);
        }
        acquisitions++;
    }

    boolean tryAcquire() {
        return isFree() && OWNER.compareAndSet(this, 0L, Thread.currentThread().threadId());
    }

    void release() {
        if (reentries > 0) {
            reentries--;
        } else {
            OWNER.setRelease(this, 0L);
        }
    }

    /** Lets go however deeply the token is held, and returns what {@link #resume} needs. */
    int suspend() {
        int depth = reentries;
        reentries = 0;
        release();
        return depth;
    }

    void resume(int depth) {
        acquire();
        reentries = depth;
    }

    boolean hasRivals() {
        return rivals > 0;
    }

    boolean isFree() {
        return (long) OWNER.getOpaque(this) == 0L;
    }

    /** Changes whenever an application thread takes the token. A hint: it is read without the token. */
    int acquisitions() {
        return acquisitions;
    }

    private void contend(long me) {
        RIVALS.getAndAdd(this, 1);
        for (long tries = 0; !(isFree() && OWNER.compareAndSet(this, 0L, me)); tries++) {
            if (tries < SPINS) {
                Thread.onSpinWait();
            } else if (tries < YIELDS) {
                Thread.yield();
            } else {
                LockSupport.parkNanos(PARK_NANOS);
            }
        }
        RIVALS.getAndAdd(this, -1);
    }
}
