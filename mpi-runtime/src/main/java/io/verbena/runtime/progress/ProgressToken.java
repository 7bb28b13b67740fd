package io.verbena.runtime.progress;

import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The one lock that guards the runtime and every component. Re-entrant, and built for the case of no rival: a thread
 * that takes it many times in a row is given a {@link Bias}, which the next other thread revokes.
 */
final class ProgressToken {

    private static final int SPINS = 64;
    private static final int YIELDS = 1000;
    private static final long PARK_NANOS = 20_000;

    /** The id of the thread that holds the lock proper, or 0. An id, to spare the collector's write barrier. */
    private final AtomicLong owner = new AtomicLong();

    /** Changed only by the owner, and null whenever the owner is using the token. */
    private @Nullable Bias bias;

    /** Kept so that a thread which the helper often relieves makes no garbage. */
    private @Nullable Bias lastBias;

    private final int biasAfter;
    private volatile @Nullable ProcessBarrier barrier;
    private final AtomicInteger rivals = new AtomicInteger();
    private int reentries;
    private int acquisitions;
    private long lastOwner;
    private int streak;

    /** A thread earns a bias by taking the token {@code biasAfter} times in a row. */
    ProgressToken(int biasAfter) {
        this.biasAfter = biasAfter;
    }

    /** Allows biases from now on. */
    void biasWith(@Nullable ProcessBarrier barrier) {
        this.barrier = barrier;
    }

    @Inline
    void acquire() {
        long me = Thread.currentThread().threadId();
        Bias standing = bias;
        if (standing == null || standing.thread != me || !standing.enter()) {
            lock(me);
        }
        acquisitions++;
    }

    @Hot(apart = true)
    private void lock(long me) {
        long holder = owner.get();
        if (holder == me) {
            reentries++;
            return;
        }
        if (holder != 0 || !owner.compareAndSet(0, me)) {
            contend(me);
        }
        if (bias != null) {
            takeFrom(bias);
        }
        streak = lastOwner == me ? streak + 1 : 0;
        lastOwner = me;
    }

    @Cold
    private void contend(long me) {
        rivals.incrementAndGet();
        for (long tries = 0; !tryLock(me); tries++) {
            pause(tries);
        }
        rivals.decrementAndGet();
    }

    private boolean tryLock(long me) {
        return isFree() && owner.compareAndSet(0, me);
    }

    @Cold
    private void takeFrom(Bias standing) {
        rivals.incrementAndGet();
        standing.revoke();
        for (long tries = 0; standing.isInUse(); tries++) {
            pause(tries);
        }
        rivals.decrementAndGet();
        bias = null;
    }

    /** For the helper thread, which takes the token only if nobody is using it, and never earns a bias. */
    boolean tryAcquire() {
        Bias standing = bias;
        if ((standing != null && standing.isInUse())
                || !tryLock(Thread.currentThread().threadId())) {
            return false;
        }
        if (bias != null) {
            takeFrom(bias);
        }
        streak = 0;
        return true;
    }

    void release() {
        Bias standing = bias;
        if (standing != null) {
            standing.exit();
        } else {
            unlock();
        }
    }

    @Hot(apart = true)
    private void unlock() {
        if (reentries > 0) {
            reentries--;
            return;
        }
        if (streak >= biasAfter) {
            grantBias();
        }
        // Unlike setRelease, this waits for no store even before C2 has compiled it.
        VarHandle.releaseFence();
        owner.setPlain(0);
    }

    @Cold
    private void grantBias() {
        streak = 0;
        ProcessBarrier fence = barrier;
        if (lastBias != null && lastBias.thread == owner.get()) {
            lastBias.renew();
        } else if (fence != null) {
            lastBias = new Bias(owner.get(), fence);
        } else {
            return;
        }
        bias = lastBias;
    }

    /** Lets go however deeply the token is held, and returns what {@link #resume} needs. */
    @Inline
    int suspend() {
        Bias standing = bias;
        if (standing != null) {
            return standing.exitAll();
        }
        int depth = reentries;
        reentries = 0;
        unlock();
        return depth;
    }

    @Inline
    void resume(int depth) {
        for (int held = 0; held <= depth; held++) {
            acquire();
        }
    }

    boolean hasRivals() {
        return rivals.get() > 0;
    }

    /** Whether the lock proper is free; a biased thread may be using the token all the same. */
    boolean isFree() {
        return owner.get() == 0;
    }

    /** Changes whenever an application thread takes the token. A hint: it is read without the token. */
    int acquisitions() {
        return acquisitions;
    }

    private static void pause(long tries) {
        if (tries < SPINS) {
            Thread.onSpinWait();
        } else if (tries < YIELDS) {
            Pause.briefly();
        } else {
            Pause.sleep(PARK_NANOS);
        }
    }
}
