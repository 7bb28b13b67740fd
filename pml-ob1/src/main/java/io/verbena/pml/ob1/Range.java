package io.verbena.pml.ob1;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.memory.Memory;
import io.verbena.spi.btl.Endpoint;
import io.verbena.spi.btl.Rdma;
import io.verbena.spi.btl.Registration;
import io.verbena.spi.btl.SingleCopy;
import io.verbena.spi.memory.BufferLostException;
import io.verbena.spi.memory.Payload;
import org.jspecify.annotations.Nullable;

/** A part of a long message that its receiver has asked for. It is put if it can be, and otherwise copied. */
@Hot(onFirstUse = true)
final class Range implements Rdma.Completion {
    private final Outbox outbox;
    private SendOperation send;
    private int receiveId;
    private long start;
    private long position;
    private long end;
    private long total;

    /** Not null from the request for a put until its end has been reported. */
    private @Nullable Endpoint putThrough;

    private @Nullable Registration registration;
    private long key;
    private long address;

    private Range(Outbox outbox, SendOperation send) {
        this.outbox = outbox;
        this.send = send;
    }

    /** Serves a COPY, PUT, WRITE or TAKEN fragment. */
    @Hot(apart = true)
    static void serve(Outbox outbox, Endpoint from, int type, long ids, Memory data, long offset, int length) {
        SendOperation send = outbox.offered.get(Header.high(ids));
        Range range = outbox.idleRanges.take();
        if (range == null) {
            range = new Range(outbox, send);
        }
        range.send = send;
        range.receiveId = Header.low(ids);
        range.start = Header.word(data, offset, length, 0);
        range.position = range.start;
        range.end = range.start + Header.word(data, offset, length, 1);
        range.total = Header.word(data, offset, length, 2);
        Header.checkRange(0, range.total, send.payload.size());
        Header.checkRange(range.start, range.end - range.start, range.total);
        if (type == Header.PUT) {
            range.putThrough = from;
            range.key = Header.word(data, offset, length, 3);
            range.address = Header.word(data, offset, length, 4);
        } else if (type == Header.WRITE) {
            range.write(from.singleCopy(), Header.word(data, offset, length, 3));
        } else if (type == Header.TAKEN) {
            range.position = range.end;
        }
        outbox.start(send.route(), range);
    }

    /** What cannot be written is left to be copied. */
    @Hot
    private void write(@Nullable SingleCopy direct, long theirAddress) {
        long ours = send.payload.stableAddress();
        if (direct != null && ours != 0 && direct.write(theirAddress, ours + start, end - start)) {
            position = end;
            outbox.send(
                    send.route(), outbox.newControl().set(Header.of(Header.WRITTEN, end - start), receiveId, 0, null));
        }
    }

    /** Hands over what the BTLs will take; true once nothing is left to hand over. */
    boolean advance() {
        return putThrough != null ? put(putThrough) : copy();
    }

    /** Ends a range for which {@link #advance} has returned true, unless a put is in flight. */
    @Hot
    void finishIfSent() {
        if (putThrough == null) {
            outbox.idleRanges.give(this);
            send.rangeSent(end - start, total);
        }
    }

    private boolean put(Endpoint through) {
        Payload payload = send.payload;
        Rdma rdma = Route.rdmaFor(through, payload);
        // As on the receiver's side, so that the next message finds it cached however it is cut.
        boolean whole = rdma != null && rdma.tuning().registerWhole();
        long skipped = whole ? start : 0;
        if (rdma != null && registration == null) {
            registration = rdma.register(
                    payload.memory(), payload.offset() + start - skipped, whole ? total : end - start, false);
        }
        if (rdma == null || registration == null) {
            endPut(false);
            return copy();
        }
        return rdma.put(through, registration, skipped, key, address, end - start, this);
    }

    @Override
    public void onTransferDone(boolean succeeded, long previous) {
        endPut(succeeded);
        if (succeeded) {
            finishIfSent();
        } else {
            outbox.start(send.route(), this);
        }
    }

    private void endPut(boolean moved) {
        if (registration != null) {
            registration.release();
            registration = null;
        }
        Control done = outbox.newControl();
        done.words[0] = moved ? end - start : 0;
        outbox.send(send.route(), done.set(Header.of(Header.PUT_DONE, start), receiveId, 1, putThrough));
        putThrough = null;
    }

    @Hot(apart = true)
    private boolean copy() {
        Route route = send.route();
        try {
            while (position < end) {
                int index = route.leastBusy();
                Endpoint endpoint = route.endpoints[index];
                int length = (int) Math.min(end - position, endpoint.btl().maxSendSize());
                if (!endpoint.send(Header.of(Header.DATA, position), receiveId, send.payload, position, length)) {
                    return false;
                }
                route.charge(index, length);
                position += length;
                outbox.noteWork();
            }
        } catch (BufferLostException e) {
            send.loseBuffer();
            outbox.send(route, outbox.newControl().set(Header.of(Header.LOST, end - position), receiveId, 0, null));
        }
        return true;
    }
}
