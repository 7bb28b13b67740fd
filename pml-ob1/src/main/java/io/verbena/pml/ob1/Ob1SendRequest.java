package io.verbena.pml.ob1;

import io.verbena.platform.jit.Hot;
import io.verbena.spi.memory.BufferLostException;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;

/**
 * One send. An eager one is a single MATCH fragment. Any other is a rendezvous, in which the receiver schedules the bytes:
 *
 * <pre>
 * sender                                  receiver
 *   RNDV size -------------------------&gt;  matches, now or later
 *   &lt;---------------------- ACK a range   what cannot or should not be registered
 *   FRAG, FRAG, ... -------------------&gt;
 *   &lt;---------------------- PUT a range   registers a piece; a few are in flight on each module
 *   put ===============================&gt;
 *   FIN -------------------------------&gt;  releases the piece, and schedules the next
 *   &lt;-------------- WRITE the last half   between native buffers on one host, both sides copy at once
 *   WRITE_FIN -------------------------&gt;
 *   &lt;---------- READ_FIN the first half
 * </pre>
 */
@Hot(onFirstUse = true)
final class Ob1SendRequest extends Operation {
    final Payload payload = new Payload();
    private final Ob1Sender sender;
    private Ob1Proc proc;
    private int context;
    private long header1;
    private boolean synchronous;
    private boolean eager;
    private boolean lost;
    private boolean cancelling;
    private int id;
    private long asked;
    private long sent;

    Ob1SendRequest(Ob1Sender sender, Ob1Proc proc) {
        this.sender = sender;
        this.proc = proc;
    }

    @Hot(apart = true)
    void start(Ob1Proc to, int context, long header1, Payload data, boolean synchronous) {
        proc = to;
        this.context = context;
        this.header1 = header1;
        this.synchronous = synchronous;
        payload.set(data);
        lost = false;
        cancelling = false;
        asked = 0;
        sent = 0;
        if (!to.pendingSends.isEmpty() || !trySend()) {
            sender.queue(to, this);
        } else if (eager && sender.isPollDue(payload.size())) {
            sender.finishAtNextPoll(this);
        } else {
            finishIfEager();
        }
    }

    /** Sends the first fragment; false if the BTL had no room. */
    @Hot(apart = true)
    boolean trySend() {
        eager = lost || (!synchronous && payload.size() <= proc.eagerAllowance);
        if (!eager) {
            return trySendRendezvous();
        }
        try {
            return !proc.failed
                    && proc.sendOrdered(
                            lost ? Ob1Header.MATCH_LOST : Ob1Header.MATCH, context, header1, payload, payload.size());
        } catch (BufferLostException e) {
            lost = true;
            payload.clear();
            return trySend();
        }
    }

    @Hot
    private boolean trySendRendezvous() {
        if (proc.failed) {
            return false;
        }
        id = sender.rendezvousIds.add(this);
        long[] words = sender.scratch.words;
        words[0] = payload.size();
        words[1] = id;
        words[2] = Ob1Proc.rdmaFor(proc.endpoints[proc.leastBusy()], payload) == null ? 0 : 1;
        words[3] = proc.endpoints[0].singleCopy() == null ? 0 : payload.stableAddress();
        if (proc.sendOrdered(
                Ob1Header.RNDV, context, header1, sender.scratch.words(Ob1Header.RNDV_WORDS), payload.size())) {
            return true;
        }
        sender.rendezvousIds.remove(id);
        return false;
    }

    @Override
    public void cancel() {
        if (isDone() || cancelling) {
            return;
        }
        cancelling = true;
        if (proc.pendingSends.remove(this)) {
            end(Outcome.CANCELLED);
        } else if (!eager) {
            // It takes its place in the order now, so that no later RNDV with this number comes before it.
            long header0 = Ob1Header.ordered(Ob1Header.CANCEL, context, proc.sendSequence++);
            sender.send(proc, sender.newControl().set(header0, id, 0, null));
        }
    }

    /** Ends a rendezvous whose receiver will ask for nothing more. */
    void endRendezvous(Outcome outcome) {
        sender.rendezvousIds.remove(id);
        end(outcome);
    }

    void end(Outcome outcome) {
        payload.clear();
        complete(outcome);
    }

    Ob1Proc proc() {
        return proc;
    }

    void loseBuffer() {
        lost = true;
    }

    /** Counts a range that the receiver has asked for. */
    void rangeAsked(long length) {
        asked += length;
    }

    /** Ends a rendezvous that the receiver has agreed to cancel. */
    void cancelled() {
        checkNoRangeIsOpen();
        endRendezvous(Outcome.CANCELLED);
    }

    /** A range that outlived its send would read a buffer that the application has got back. */
    private void checkNoRangeIsOpen() {
        if (asked != sent) {
            throw Ob1Header.malformed("ends a message of which " + (asked - sent) + " bytes are still asked for");
        }
    }

    /** Counts a range that has left, of the {@code total} that the receiver wants. */
    @Hot
    void rangeSent(long length, long total) {
        sent += length;
        if (sent == total) {
            checkNoRangeIsOpen();
            sender.rendezvousIds.remove(id);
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
        sender.freeSends.give(this);
    }
}
