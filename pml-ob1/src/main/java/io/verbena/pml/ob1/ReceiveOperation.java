package io.verbena.pml.ob1;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.memory.Memory;
import io.verbena.spi.memory.BufferLostException;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.pml.Pml;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import org.jspecify.annotations.Nullable;

/** One receive, from its posting to its last byte. */
final class ReceiveOperation extends Operation {
    final Payload payload = new Payload();
    final KeyedQueues.Link<ReceiveOperation> link = new KeyedQueues.Link<>(this);
    // What PostedReceives keeps.
    boolean posted;
    int context;
    long key;
    int shape;

    @Nullable
    ReceiveOperation nextListed;

    /** Its place in the order of posting while it is in a keyed queue, and otherwise 0. */
    long queueNumber;

    private final Inbox inbox;
    private @Nullable Intake intake;
    private Outcome outcome = Outcome.OK;

    ReceiveOperation(Inbox inbox) {
        this.inbox = inbox;
    }

    /** Takes the fragment that has matched. */
    @Hot(apart = true)
    void accept(Route route, long header0, long header1, Memory data, long offset, int length) {
        int type = Header.type(header0);
        long size = type == Header.OFFER ? Header.word(data, offset, length, 0) : length;
        long wanted = Math.min(size, payload.size());
        setStatus(Header.high(header1), Header.low(header1), wanted);
        outcome = wanted < size ? Outcome.TRUNCATED : Outcome.OK;
        if (type == Header.OFFER) {
            if (intake == null) {
                intake = new Intake(inbox, this, route);
            }
            intake.start(
                    route,
                    (int) Header.word(data, offset, length, 1),
                    wanted,
                    Header.word(data, offset, length, 2) != 0,
                    Header.word(data, offset, length, 3));
            return;
        }
        if (type == Header.VOID) {
            senderLostBuffer();
        }
        store(0, data, offset, wanted);
        finish();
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
            inbox.posted.remove(this);
            setStatus(Pml.ANY, Pml.ANY, 0);
            outcome = Outcome.CANCELLED;
            finish();
        }
    }

    @Override
    @Hot
    protected void recycle() {
        inbox.idleReceives.give(this);
    }
}
