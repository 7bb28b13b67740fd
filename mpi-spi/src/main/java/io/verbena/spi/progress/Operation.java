package io.verbena.spi.progress;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import org.jspecify.annotations.Nullable;

/**
 * Something started that ends later: a send, a receive, or anything built from them. Its maker may pool it, so the
 * one who started it calls {@link #release()} exactly once and then forgets it. Use with the progress token held.
 */
public abstract class Operation implements Awaitable {
    private boolean done;
    private boolean released;
    private Outcome outcome = Outcome.OK;
    private int source;
    private int tag;
    private long bytes;
    private @Nullable Listener listener;

    private @Nullable Epilogue epilogue;
    private int uses;
    /** An ordinal, to spare the collector's write barrier. */
    private byte purposeKind;

    private int purposeContext;
    private int purposeRank;
    private int purposeTag;

    /** An operation that is not done yet. */
    protected Operation() {}

    /** Hears of an operation's end. It may start and release operations, but must not wait or poll. */
    public interface Listener {
        void onDone(Operation operation);
    }

    @Override
    public final boolean isDone() {
        return done;
    }

    /** Valid once done. */
    public final Outcome outcome() {
        return outcome;
    }

    /** For a finished receive, the sender's rank in the communicator. */
    public final int source() {
        return source;
    }

    /** For a finished receive, the message's tag. */
    public final int tag() {
        return tag;
    }

    /** For a finished receive, the bytes stored in its buffer. */
    public final long bytes() {
        return bytes;
    }

    /** Sets the one listener, which runs at once if the operation is done. Releasing does not remove it. */
    public final void whenDone(Listener listener) {
        if (done) {
            listener.onDone(this);
        } else {
            this.listener = listener;
        }
    }

    /** Asks for the operation to end as {@link Outcome#CANCELLED}. One that is too far along ends as usual. */
    public void cancel() {}

    /** False if {@link #cancel} does nothing although the operation may never end by itself. */
    public boolean isCancellable() {
        return true;
    }

    /** Gives the object back. An operation that is not done yet still runs to its end. */
    @Hot
    public final void release() {
        if (done && listener == null) {
            reuse();
        } else {
            released = true;
        }
    }

    /** Notes what it was started for, in case the job gets stuck on it; see {@link Purpose}. Returns this. */
    @SuppressWarnings("EnumOrdinal")
    public final Operation madeFor(Purpose.Kind kind, int context, int rank, int tag) {
        purposeKind = (byte) kind.ordinal();
        purposeContext = context;
        purposeRank = rank;
        purposeTag = tag;
        return this;
    }

    @SuppressWarnings("EnumOrdinal")
    public final Purpose purpose() {
        return new Purpose(Purpose.Kind.values()[purposeKind], purposeContext, purposeRank, purposeTag);
    }

    /** What the one who started it has left to do at its end. */
    public final @Nullable Epilogue epilogue() {
        return epilogue;
    }

    /** Whether it has succeeded and has no epilogue, so that only its release is left. Valid once done. */
    public final boolean needsOnlyRelease() {
        return epilogue == null && outcome == Outcome.OK;
    }

    /** Sets the epilogue, or removes it, which must happen before the release. */
    public final void setEpilogue(@Nullable Epilogue epilogue) {
        this.epilogue = epilogue;
    }

    /** Changes each time that the object is given back. */
    public final int uses() {
        return uses;
    }

    /** Records what a receive matched. */
    protected final void setStatus(int source, int tag, long bytes) {
        this.source = source;
        this.tag = tag;
        this.bytes = bytes;
    }

    /** Ends the operation. The object may have been recycled when this returns. */
    @Inline
    protected final void complete(Outcome outcome) {
        this.outcome = outcome;
        done = true;
        if (listener != null) {
            listener.onDone(this);
            listener = null;
        }
        if (released) {
            reuse();
        }
    }

    /** Ends one use of an object that its maker keeps and never hands out, and lets it stand for the next. */
    protected final void renew() {
        done = false;
        uses++;
    }

    @Inline
    private void reuse() {
        done = false;
        released = false;
        purposeKind = 0;
        uses++;
        recycle();
    }

    /** Called when the operation is both done and released, and may be started again. */
    protected void recycle() {}
}
