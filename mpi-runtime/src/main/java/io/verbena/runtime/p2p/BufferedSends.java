package io.verbena.runtime.p2p;

import io.verbena.mca.Settings;
import io.verbena.runtime.buffer.StagedCopy;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.progress.ProgressEngine;
import io.verbena.spi.progress.Operation;
import java.util.ArrayDeque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Accounts for buffered sends. The attached buffer only sets the allowance: the copies are in native memory, which a
 * device can read, and so the room never fragments.
 */
public final class BufferedSends {
    /** What each message costs beside its data; {@code MPI_BSEND_OVERHEAD}. */
    public static final int OVERHEAD = 128;

    private final ProgressEngine engine;
    private final ArrayDeque<Charge> idle = new ArrayDeque<>();
    private final long unbufferedLimit;
    private @Nullable Object attached;
    private long capacity;
    private long used;

    public BufferedSends(ProgressEngine engine, Settings settings) {
        unbufferedLimit = settings.get(PointToPointDeclarations.UNBUFFERED_LIMIT);
        this.engine = engine;
    }

    public void attach(Object buffer, long bytes) {
        if (attached != null) {
            throw new MpiError(ErrorClass.BUFFER, "a buffer is attached already; detach it first");
        }
        attached = buffer;
        capacity = bytes;
    }

    /** Waits for every buffered message to leave, and returns what was attached. */
    public @Nullable Object detach() {
        if (used > 0) {
            engine.await(() -> used == 0);
        }
        Object buffer = attached;
        attached = null;
        capacity = 0;
        return buffer;
    }

    /** Whether there is room for a message. If not, it must be short enough to go as a standard send. */
    boolean admits(long bytes) {
        if (bytes > room()) {
            engine.poll();
        }
        if (bytes <= room()) {
            return true;
        }
        if (bytes <= unbufferedLimit && (attached == null || bytes <= capacity)) {
            return false;
        }
        throw new MpiError(
                ErrorClass.BUFFER,
                "a buffered send needs " + (bytes + OVERHEAD) + " bytes, but "
                        + (attached == null
                                ? "no buffer is attached"
                                : "only " + (capacity - used) + " of those attached are free")
                        + "; see MPI.attachBuffer");
    }

    /** Takes over a send and its copy, and charges for them until the send is done. */
    void adopt(Operation send, StagedCopy copy, long bytes) {
        Charge charge = idle.isEmpty() ? new Charge() : idle.removeLast();
        charge.copy = copy;
        charge.bytes = bytes + OVERHEAD;
        used += charge.bytes;
        send.whenDone(charge);
        send.release();
    }

    private long room() {
        return capacity - used - OVERHEAD;
    }

    private final class Charge implements Operation.Listener {
        private @Nullable StagedCopy copy;
        private long bytes;

        @Override
        public void onDone(Operation send) {
            Objects.requireNonNull(copy).discard();
            copy = null;
            used -= bytes;
            idle.addLast(this);
        }
    }
}
