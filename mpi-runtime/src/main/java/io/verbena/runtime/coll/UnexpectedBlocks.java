package io.verbena.runtime.coll;

import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.pml.Envelope;
import io.verbena.spi.pml.Pml;
import io.verbena.spi.progress.Poller;
import io.verbena.spi.progress.Progress;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds messages of collectives that have ended. Empty blocks do not travel, so a rank whose count is zero posts no
 * receive, and what the other end sends all the same is left over. Each is thrown away, which frees its sender, and
 * becomes an error. Only communicators on which a receive was left out are looked at.
 */
public final class UnexpectedBlocks implements Poller {
    private final Pml pml;
    private final Progress progress;
    private final List<CallQueue> watched = new ArrayList<>();

    /** The contexts of such communicators that have been freed. */
    private final BitSet retired = new BitSet();

    private int nextRetired;
    private int nextWatched;
    private boolean polled;

    /** The first error that no call is left to report. */
    private @Nullable MpiError unreported;

    UnexpectedBlocks(Pml pml, Progress progress) {
        this.pml = pml;
        this.progress = progress;
    }

    void watch(CallQueue queue) {
        watched.add(queue);
        if (!polled) {
            polled = true;
            progress.add(this);
        }
    }

    /** Takes over from a queue that is closed, and perhaps has an error that it has not reported. */
    void retire(CallQueue queue, @Nullable MpiError error) {
        watched.remove(queue);
        retired.set(queue.ownContext());
        unreported = unreported == null ? error : unreported;
    }

    /** Call before a context is given to a new communicator. */
    public void emptyBeforeReuse(int context) {
        if (retired.get(context)) {
            empty(context);
            retired.clear(context);
        }
    }

    /** The error for any stray that has not been reported. Call at the end, when all that was sent has arrived. */
    public @Nullable MpiError lastError() {
        for (int context = retired.nextSetBit(0); context >= 0; context = retired.nextSetBit(context + 1)) {
            empty(context);
        }
        for (CallQueue queue : watched) {
            queue.findStrays();
            unreported = unreported == null ? queue.takeStrayError() : unreported;
        }
        return unreported;
    }

    /** Throws away the oldest message on a context, which has been probed, and returns the error for it. */
    MpiError discard(int context, Envelope stray, String when) {
        MpiError error = new MpiError(
                ErrorClass.TRUNCATE,
                "another rank sent " + stray.bytes() + " bytes in " + when
                        + ", in which this rank's count for it was 0;" + " the counts at the two ends must agree");
        pml.receive(context, stray.source(), stray.tag(), new Payload()).release();
        return error;
    }

    private int empty(int context) {
        int found = 0;
        for (Envelope stray; (stray = pml.probe(context, Pml.ANY, Pml.ANY)) != null; found++) {
            MpiError error = discard(context, stray, "an earlier collective");
            unreported = unreported == null ? error : unreported;
        }
        return found;
    }

    @Override
    public int poll() {
        return 0;
    }

    /** A long stray holds up its sender, for whom this rank may now be waiting. One communicator of each kind a time. */
    @Override
    public int sweep() {
        int found = 0;
        if (!watched.isEmpty()) {
            nextWatched = (nextWatched + 1) % watched.size();
            found += watched.get(nextWatched).findStrays();
        }
        nextRetired = retired.previousSetBit(nextRetired > 0 ? nextRetired - 1 : Pml.MAX_CONTEXT);
        return nextRetired < 0 ? found : found + empty(nextRetired);
    }
}
