package io.verbena.pml.ob1;

import io.verbena.platform.jit.Hot;
import io.verbena.spi.memory.BufferLostException;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;

/**
 * One send. A short one is a single MATCH fragment. Any other is an OFFER, after which the receiver asks for the bytes:
 *
 * <pre>
 * sender                                receiver
 *   OFFER size ------------------------&gt; matches, now or later
 *   &lt;-------------------- COPY a range   what cannot or should not be registered
 *   DATA, DATA, ... -------------------&gt;
 *   &lt;--------------------- PUT a range   registers a piece; a few are in flight on each module
 *   put ===============================&gt;
 *   PUT_DONE --------------------------&gt; releases the piece, and asks for the next
 *   &lt;--------------- WRITE the last half   between native buffers on one host, both sides copy at once
 *   WRITTEN ---------------------------&gt;
 *   &lt;-------------- TAKEN the first half
 * </pre>
 */
@Hot(onFirstUse = true)
final class SendOperation extends Operation {
    final Payload payload = new Payload();
    private final Outbox outbox;
    private Route route;
    private int context;
    private long header1;
    private boolean synchronous;
    private boolean eager;
    private boolean lost;
    private boolean cancelling;
    private int id;
    private long sent;

    SendOperation(Outbox outbox, Route route) {
        this.outbox = outbox;
        this.route = route;
    }

    @Hot(apart = true)
    void start(Route to, int context, long header1, Payload data, boolean synchronous) {
        route = to;
        this.context = context;
        this.header1 = header1;
        this.synchronous = synchronous;
        payload.set(data);
        lost = false;
        cancelling = false;
        sent = 0;
        if (!to.waitingSends.isEmpty() || !offer()) {
            outbox.queue(to, this);
        } else if (eager && outbox.isPollDue(payload.size())) {
            outbox.finishAtNextPoll(this);
        } else {
            finishIfEager();
        }
    }

    /** Offers the first fragment; false if it must be offered again. */
    @Hot(apart = true)
    boolean offer() {
        eager = lost || (!synchronous && payload.size() <= route.eagerAllowance);
        if (!eager) {
            return offerRendezvous();
        }
        try {
            return route.sendOrdered(lost ? Header.VOID : Header.MATCH, context, header1, payload, payload.size());
        } catch (BufferLostException e) {
            lost = true;
            payload.clear();
            return offer();
        }
    }

    @Hot
    private boolean offerRendezvous() {
        id = outbox.offered.add(this);
        long[] words = outbox.scratch.words;
        words[0] = payload.size();
        words[1] = id;
        words[2] = Route.rdmaFor(route.endpoints[route.leastBusy()], payload) == null ? 0 : 1;
        words[3] = route.endpoints[0].singleCopy() == null ? 0 : payload.stableAddress();
        if (route.sendOrdered(
                Header.OFFER, context, header1, outbox.scratch.words(Header.OFFER_WORDS), payload.size())) {
            return true;
        }
        outbox.offered.remove(id);
        return false;
    }

    @Override
    public void cancel() {
        if (isDone() || cancelling) {
            return;
        }
        cancelling = true;
        if (route.waitingSends.remove(this)) {
            finishCancelled();
        } else if (!eager) {
            // It takes its place in the order now, so that no later offer with this number comes before it.
            long header0 = Header.ordered(Header.CANCEL, context, route.nextSequenceOut++);
            outbox.send(route, outbox.newControl().set(header0, id, 0, null));
        }
    }

    /** The receiver has taken the offer back. */
    void withdrawn() {
        outbox.offered.remove(id);
        finishCancelled();
    }

    private void finishCancelled() {
        payload.clear();
        complete(Outcome.CANCELLED);
    }

    Route route() {
        return route;
    }

    void loseBuffer() {
        lost = true;
    }

    /** Counts a range that has left, of the {@code total} that the receiver wants. */
    @Hot
    void rangeSent(long length, long total) {
        sent += length;
        if (sent == total) {
            outbox.offered.remove(id);
            finish();
        }
    }

    void finishIfEager() {
        if (eager) {
            finish();
        }
    }

    @Hot
    void finish() {
        payload.clear();
        complete(lost ? Outcome.BUFFER_LOST : Outcome.OK);
    }

    @Override
    @Hot
    protected void recycle() {
        outbox.idleSends.give(this);
    }
}
