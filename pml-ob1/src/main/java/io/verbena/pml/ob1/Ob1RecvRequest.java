package io.verbena.pml.ob1;

import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.memory.Memory;
import io.verbena.spi.memory.BufferLostException;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.pml.Pml;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import org.jspecify.annotations.Nullable;

/** One receive, from its posting to its last byte. */
final class Ob1RecvRequest extends Operation {
    final Payload payload = new Payload();
    final KeyedQueues.Link<Ob1RecvRequest> link = new KeyedQueues.Link<>(this);
    // What PostedReceives keeps.
    boolean posted;
    int context;
    long key;
    int wildcards;

    @Nullable
    Ob1RecvRequest nextListed;

    /** Its place in the order of posting while it is in a keyed queue, and otherwise 0. */
    long queueNumber;

    private final Ob1Receiver receiver;
    private @Nullable RendezvousRecv rendezvous;
    private Outcome outcome = Outcome.OK;

    Ob1RecvRequest(Ob1Receiver receiver) {
        this.receiver = receiver;
    }

    /** Takes the fragment that has matched. */
    @Hot(apart = true)
    void accept(Ob1Proc proc, long header0, long header1, Memory data, long offset, int length) {
        int type = Ob1Header.type(header0);
        long size = type == Ob1Header.RNDV ? Ob1Header.word(data, offset, length, 0) : length;
        long wanted = Math.min(size, payload.size());
        setStatus(Ob1Header.high(header1), Ob1Header.low(header1), wanted);
        outcome = wanted < size ? Outcome.TRUNCATED : Outcome.OK;
        if (type == Ob1Header.RNDV) {
            startRendezvous(proc, wanted, data, offset, length);
            return;
        }
        if (type == Ob1Header.MATCH_LOST) {
            senderLostBuffer();
        }
        store(0, data, offset, wanted);
        finish();
    }

    /** Apart, since a hot method is compiled only once the classes that it makes have been initialised. */
    @Cold
    private void startRendezvous(Ob1Proc proc, long wanted, Memory data, long offset, int length) {
        if (rendezvous == null) {
            rendezvous = new RendezvousRecv(receiver, this, proc);
        }
        rendezvous.start(
                proc,
                (int) Ob1Header.word(data, offset, length, 1),
                wanted,
                Ob1Header.word(data, offset, length, 2) != 0,
                Ob1Header.word(data, offset, length, 3));
    }

    void store(long position, Memory data, long offset, long length) {
        try {
            payload.unpack(position, data, offset, length);
        } catch (BufferLostException e) {
            outcome = Outcome.BUFFER_LOST;
        }
    }

    void senderLostBuffer() {
        outcome = Outcome.SENDER_BUFFER_LOST;
    }

    void finish() {
        payload.clear();
        complete(outcome);
    }

    @Override
    public void cancel() {
        if (posted) {
            receiver.posted.remove(this);
            endUnmatched(Outcome.CANCELLED);
        }
    }

    void endUnmatched(Outcome why) {
        setStatus(Pml.ANY, Pml.ANY, 0);
        fail(why);
    }

    void fail(Outcome why) {
        outcome = why;
        finish();
    }

    @Override
    @Hot
    protected void recycle() {
        receiver.freeReceives.give(this);
    }
}
