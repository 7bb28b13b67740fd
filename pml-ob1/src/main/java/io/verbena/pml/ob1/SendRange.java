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
final class SendRange implements Rdma.Completion {
    private final Ob1Sender sender;
    private Ob1SendRequest send;
    private Ob1Proc proc;
    private int receiveId;
    private long start;
    private long position;
    private long end;
    private long total;

    /** Not null from the request for a put until its end has been reported. */
    private @Nullable Endpoint putEndpoint;

    private @Nullable Registration registration;
    private long key;
    private long address;

    private SendRange(Ob1Sender sender, Ob1SendRequest send) {
        this.sender = sender;
        this.send = send;
        proc = send.proc();
    }

    /** Serves a ACK, PUT, WRITE or READ_FIN fragment. */
    @Hot(apart = true)
    static void start(Ob1Sender sender, Endpoint from, int type, long ids, Memory data, long offset, int length) {
        Ob1SendRequest send = sender.rendezvousIds.get(Ob1Header.high(ids));
        SendRange range = sender.freeRanges.take();
        if (range == null) {
            range = new SendRange(sender, send);
        }
        range.send = send;
        range.proc = send.proc();
        range.receiveId = Ob1Header.low(ids);
        range.start = Ob1Header.word(data, offset, length, 0);
        range.position = range.start;
        range.end = range.start + Ob1Header.word(data, offset, length, 1);
        range.total = Ob1Header.word(data, offset, length, 2);
        Ob1Header.checkRange(0, range.total, send.payload.size());
        Ob1Header.checkRange(range.start, range.end - range.start, range.total);
        send.rangeAsked(range.end - range.start);
        if (type == Ob1Header.PUT) {
            range.putEndpoint = from;
            range.key = Ob1Header.word(data, offset, length, 3);
            range.address = Ob1Header.word(data, offset, length, 4);
        } else if (type == Ob1Header.WRITE) {
            range.write(from.singleCopy(), Ob1Header.word(data, offset, length, 3));
        } else if (type == Ob1Header.READ_FIN) {
            range.position = range.end;
        }
        sender.start(range.proc, range);
    }

    /** What cannot be written is left to be copied. */
    @Hot
    private void write(@Nullable SingleCopy singleCopy, long theirAddress) {
        long ours = send.payload.stableAddress();
        if (singleCopy != null && ours != 0 && singleCopy.write(theirAddress, ours + start, end - start)) {
            position = end;
            sender.send(
                    proc, sender.newControl().set(Ob1Header.of(Ob1Header.WRITE_FIN, end - start), receiveId, 0, null));
        }
    }

    /** Hands over what the BTLs will take; true once nothing is left to hand over. */
    boolean advance() {
        return putEndpoint != null ? put(putEndpoint) : copy();
    }

    /** Ends a range for which {@link #advance} has returned true, unless a put is in flight. */
    @Hot
    void finishIfSent() {
        if (putEndpoint == null) {
            sender.freeRanges.give(this);
            send.rangeSent(end - start, total);
        }
    }

    private boolean put(Endpoint endpoint) {
        Payload payload = send.payload;
        Rdma rdma = Ob1Proc.rdmaFor(endpoint, payload);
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
        return rdma.put(endpoint, registration, skipped, key, address, end - start, this);
    }

    @Override
    public void onTransferDone(boolean succeeded, long previous) {
        if (proc.failed) {
            // The send has ended already.
            unregister();
            return;
        }
        endPut(succeeded);
        if (succeeded) {
            finishIfSent();
        } else {
            sender.start(proc, this);
        }
    }

    void unregister() {
        if (registration != null) {
            registration.release();
            registration = null;
        }
    }

    private void endPut(boolean moved) {
        unregister();
        ControlFragment done = sender.newControl();
        done.words[0] = moved ? end - start : 0;
        sender.send(proc, done.set(Ob1Header.of(Ob1Header.FIN, start), receiveId, 1, putEndpoint));
        putEndpoint = null;
    }

    @Hot(apart = true)
    private boolean copy() {
        try {
            while (position < end) {
                int index = proc.leastBusy();
                Endpoint endpoint = proc.endpoints[index];
                int length = (int) Math.min(end - position, endpoint.btl().maxSendSize());
                if (!endpoint.send(Ob1Header.of(Ob1Header.FRAG, position), receiveId, send.payload, position, length)) {
                    return false;
                }
                proc.charge(index, length);
                position += length;
                sender.noteWork();
            }
        } catch (BufferLostException e) {
            send.loseBuffer();
            sender.send(
                    proc,
                    sender.newControl().set(Ob1Header.of(Ob1Header.FRAG_LOST, end - position), receiveId, 0, null));
        }
        return true;
    }
}
