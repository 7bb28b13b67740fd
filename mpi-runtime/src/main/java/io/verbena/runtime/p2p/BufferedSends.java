package io.verbena.runtime.p2p;

import io.verbena.mca.Settings;
import io.verbena.runtime.buffer.StagedCopy;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.progress.ProgressEngine;
import io.verbena.spi.pml.Pml;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import io.verbena.spi.progress.Purpose;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Accounts for the buffered sends of a process, a session or a communicator. The attached buffer only sets the allowance: the
 * copies are in native memory, which a device can read, and so the room never fragments.
 *
 * <p>Accounts {@linkplain #nested() nest}. A send is charged to the innermost one that has a buffer.
 */
@SuppressWarnings("ReferenceEquality") // Accounts, charges and the marker are the same only as objects.
public final class BufferedSends {
    /** What each message costs beside its data; {@code MPI_BSEND_OVERHEAD}. */
    public static final int OVERHEAD = 128;

    /** Stands for a buffer that is as large as the messages need; {@code MPI_BUFFER_AUTOMATIC}. */
    public static final byte[] AUTOMATIC = {};

    private final ProgressEngine engine;
    private final long unbufferedLimit;
    private final @Nullable BufferedSends outer;

    /** The outermost account, which lists the charges and flushes of all. */
    private final BufferedSends process;

    private final ArrayDeque<Charge> idle = new ArrayDeque<>(0);
    private final List<Flush> flushes = new ArrayList<>();
    private @Nullable Charge newest;

    private @Nullable Object attached;
    private long capacity;
    private long used;

    /** Makes the account of a process. */
    public BufferedSends(ProgressEngine engine, Settings settings) {
        this(engine, settings.get(PointToPointDeclarations.UNBUFFERED_LIMIT), null);
    }

    private BufferedSends(ProgressEngine engine, long unbufferedLimit, @Nullable BufferedSends outer) {
        this.engine = engine;
        this.unbufferedLimit = unbufferedLimit;
        this.outer = outer;
        process = outer == null ? this : outer.process;
    }

    /** Makes an account whose sends are charged to this one while it has no buffer of its own. */
    public BufferedSends nested() {
        return new BufferedSends(engine, unbufferedLimit, this);
    }

    /** Allows as many bytes in flight as the array has, or any number if it is {@link #AUTOMATIC}. */
    public void attach(byte @Nullable [] buffer) {
        if (buffer == null) {
            throw new MpiError(ErrorClass.BUFFER, "the buffer is null; pass an array or MPI.BUFFER_AUTOMATIC");
        }
        attach(buffer, buffer == AUTOMATIC ? Long.MAX_VALUE : buffer.length);
    }

    public void attach(Object buffer, long bytes) {
        if (attached != null) {
            throw new MpiError(ErrorClass.BUFFER, "a buffer is attached already; detach it first");
        }
        attached = buffer;
        capacity = bytes;
    }

    /** Waits for every message in the buffer to leave, and returns what was attached. */
    public @Nullable Object detach() {
        while (used > 0) {
            engine.await(new Flush(false).start());
        }
        Object buffer = attached;
        attached = null;
        capacity = 0;
        return buffer;
    }

    /** Starts an operation that ends when the messages now in the buffer have left, and fails if one of them does. */
    public Operation startFlush() {
        return new Flush(false).start();
    }

    /** Waits for the messages of this account and of all that are nested in it. */
    public void drain() {
        if (process.newest != null) {
            engine.await(new Flush(true).start());
        }
    }

    /** The account that a send is charged to. */
    BufferedSends payer() {
        return attached != null || outer == null ? this : outer.payer();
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
                        + "; see " + (outer == null ? "MPI." : "") + "attachBuffer");
    }

    /** Takes over a send and its copy, and charges for them until the send is done. */
    void adopt(Operation send, StagedCopy copy, long bytes) {
        Charge charge = idle.isEmpty() ? new Charge() : idle.removeLast();
        charge.send = send;
        charge.copy = copy;
        charge.bytes = bytes + OVERHEAD;
        used += charge.bytes;
        charge.older = process.newest;
        if (charge.older != null) {
            charge.older.newer = charge;
        }
        process.newest = charge;
        send.whenDone(charge);
        send.release();
    }

    private long room() {
        return capacity - used - OVERHEAD;
    }

    private boolean isWithin(BufferedSends account) {
        return this == account || (outer != null && outer.isWithin(account));
    }

    private final class Charge implements Operation.Listener {
        private @Nullable Operation send;
        private @Nullable StagedCopy copy;
        private long bytes;
        private @Nullable Charge older;
        private @Nullable Charge newer;

        BufferedSends account() {
            return BufferedSends.this;
        }

        @Override
        public void onDone(Operation done) {
            Objects.requireNonNull(copy).discard();
            used -= bytes;
            if (older != null) {
                older.newer = newer;
            }
            if (newer != null) {
                newer.older = older;
            } else {
                process.newest = older;
            }
            for (int i = process.flushes.size() - 1; i >= 0; i--) {
                if (!process.flushes.get(i).outlasts(this, done.outcome())) {
                    process.flushes.remove(i);
                }
            }
            send = null;
            copy = null;
            older = null;
            newer = null;
            idle.addLast(this);
        }
    }

    /** Waits for one charge at a time, from the newest to the oldest, so that later ones never hold it up. */
    private final class Flush extends Operation {
        private final boolean withNested;
        private @Nullable Charge awaited;
        private Outcome result = Outcome.OK;

        Flush(boolean withNested) {
            this.withNested = withNested;
            setStatus(Pml.ANY, Pml.ANY, 0);
        }

        Operation start() {
            if (awaitFrom(process.newest)) {
                process.flushes.add(this);
            }
            return this;
        }

        /** Hears of a charge's end, and returns whether the flush goes on. */
        boolean outlasts(Charge ended, Outcome outcome) {
            if (result == Outcome.OK && covers(ended)) {
                result = outcome;
            }
            return ended != awaited || awaitFrom(ended.older);
        }

        boolean awaitFrom(@Nullable Charge first) {
            Charge next = first;
            while (next != null && !covers(next)) {
                next = next.older;
            }
            awaited = next;
            if (next == null) {
                complete(result);
                return false;
            }
            Purpose purpose = Objects.requireNonNull(next.send).purpose();
            madeFor(purpose.kind(), purpose.context(), purpose.rank(), purpose.tag());
            return true;
        }

        private boolean covers(Charge charge) {
            return withNested ? charge.account().isWithin(BufferedSends.this) : charge.account() == BufferedSends.this;
        }
    }
}
