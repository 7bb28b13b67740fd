package io.verbena.runtime.osc;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.verbena.runtime.comm.CommCore;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * The two lock words of one rank's part of a window. They lie beside the memory, so that ranks that reach it directly
 * and the owner, which acts for all others, exclude each other.
 */
@SuppressWarnings("ThreadPriorityCheck") // The holder may be a process that needs this core.
final class WindowLock {
    /** The words have a cache line each. */
    static final int SIZE = 128;

    private static final VarHandle WORD = JAVA_LONG.varHandle();
    /** The number of shared holders, or {@link #EXCLUSIVE}. */
    private static final long EPOCH = 0;
    /** One while an accumulate runs. */
    private static final long UPDATE = 64;

    private static final long EXCLUSIVE = -1;
    private static final int SPINS = 200;

    private final MemorySegment words;
    private final @Nullable CommCore sharers;

    WindowLock(MemorySegment words, @Nullable CommCore sharers) {
        this.sharers = sharers;
        this.words = words;
    }

    /** A lock that no other process sees. */
    WindowLock() {
        this(Arena.ofAuto().allocate(SIZE, Long.BYTES), null);
    }

    boolean tryLock(boolean exclusive) {
        while (true) {
            long state = (long) WORD.getVolatile(words, EPOCH);
            if (exclusive ? state != 0 : state == EXCLUSIVE) {
                return false;
            }
            if (WORD.compareAndSet(words, EPOCH, state, exclusive ? EXCLUSIVE : state + 1)) {
                return true;
            }
        }
    }

    void unlock(boolean exclusive) {
        var _ = (long) WORD.getAndAdd(words, EPOCH, exclusive ? -EXCLUSIVE : -1L);
    }

    /** The holder never waits for anything, so neither need this drive progress. */
    void beginUpdate() {
        for (int spins = 0; !WORD.compareAndSet(words, UPDATE, 0L, 1L); spins++) {
            if (spins < SPINS) {
                Thread.onSpinWait();
            } else if (sharers != null
                    && sharers.recovery() != null
                    && sharers.recovery().hasHeardOfALossIn(sharers)) {
                throw new MpiError(
                        ErrorClass.PROC_FAILED,
                        "a member of the window has been lost, perhaps in the middle of an accumulate");
            } else {
                Thread.yield();
            }
        }
    }

    void endUpdate() {
        WORD.setRelease(words, UPDATE, 0L);
    }
}
