package io.verbena;

import org.jspecify.annotations.Nullable;

/** A pool's workers as rank 0 reaches them, numbered from 0. Each has at most one task, and replies to it once. */
interface PoolWorkers {
    int count();

    /** The worker's rank in the application's communicator. */
    int rankOf(int worker);

    /**
     * Sends an idle worker an encoding that starts at {@link PoolChannel#HEADER}. One thread calls at a time, and may reuse
     * the array afterwards. If the worker is lost, {@link #receive} will say so.
     */
    void send(int worker, byte[] bytes, int end);

    /** Waits for a reply, which is valid until the next call. Returns null if {@link #takeLost} may have news. */
    @Nullable
    PoolMessage receive() throws InterruptedException;

    /** The workers that have been lost since the last call. */
    int[] takeLost();

    /** Interrupts a worker if it is, or will be, in its turn of that number. Any thread may call, at any time. */
    void interrupt(int worker, long turn);

    /** Ends the workers, which are idle. */
    void dismiss();
}
