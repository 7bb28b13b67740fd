package io.verbena.pml.ob1;

import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.memory.Copies;
import io.verbena.platform.memory.Memory;
import org.jspecify.annotations.Nullable;

/** Makes and reuses {@link RecvFragment}s, in sizes that are powers of two. */
final class RecvFragmentPool {
    private static final int SMALLEST = 32;

    /** A stack for each size, linked through {@link RecvFragment#newer}. */
    private final @Nullable RecvFragment[] free = new RecvFragment[Integer.SIZE];

    private final long freeLimit;
    private long freeBytes;

    RecvFragmentPool(long freeLimit) {
        this.freeLimit = freeLimit;
    }

    @Hot
    RecvFragment copy(Ob1Proc proc, long header0, long header1, Memory data, long offset, int length) {
        int sizeClass = classOf(length);
        RecvFragment message = free[sizeClass];
        if (message == null) {
            message = make(proc, sizeClass);
        } else {
            free[sizeClass] = message.newer;
            freeBytes -= message.footprint();
            message.newer = null;
            message.proc = proc;
        }
        message.header0 = header0;
        message.header1 = header1;
        message.length = length;
        Copies.copy(data, offset, message.data, 0, length);
        return message;
    }

    @Cold
    private static RecvFragment make(Ob1Proc proc, int sizeClass) {
        return new RecvFragment(proc, 1 << sizeClass);
    }

    @Hot
    void release(RecvFragment message) {
        if (freeBytes + message.footprint() <= freeLimit || makeRoom(message)) {
            int sizeClass = classOf(message.length);
            message.newer = free[sizeClass];
            free[sizeClass] = message;
            freeBytes += message.footprint();
        }
    }

    /** Drops fragments of other sizes, which would otherwise fill the pool for good after one burst. */
    @Cold
    private boolean makeRoom(RecvFragment message) {
        long most = freeLimit - message.footprint();
        int own = classOf(message.length);
        int other = free.length - 1;
        while (most >= 0 && freeBytes > most && other >= 0) {
            RecvFragment idle = free[other];
            if (idle == null || other == own) {
                other--;
            } else {
                free[other] = idle.newer;
                freeBytes -= idle.footprint();
            }
        }
        return freeBytes <= most;
    }

    private static int classOf(int length) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(length, SMALLEST) - 1);
    }
}
