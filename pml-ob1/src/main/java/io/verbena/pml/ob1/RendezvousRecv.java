package io.verbena.pml.ob1;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.memory.Memory;
import io.verbena.spi.btl.Endpoint;
import io.verbena.spi.btl.Rdma;
import io.verbena.spi.btl.Registration;
import io.verbena.spi.btl.SingleCopy;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.progress.Outcome;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The receiver's side of a rendezvous: schedules the message in ranges, and counts them in. See {@link Ob1SendRequest}. */
@Hot(onFirstUse = true)
final class RendezvousRecv {
    private static final long PAGE = 4096;

    private final Ob1Receiver receiver;
    private final Ob1RecvRequest receive;
    private Ob1Proc proc;
    private int id;
    private long ids;
    private long total;
    private long scheduled;
    private long received;

    /** What is to hear how long this message took, if anything. */
    private @Nullable SingleCopyTuner timed;

    private boolean single;
    private long startedAt;

    /** The pieces that are registered, and where each starts in the message. */
    private final List<Registration> pieces = new ArrayList<>();

    private long[] positions = new long[4];

    RendezvousRecv(Ob1Receiver receiver, Ob1RecvRequest receive, Ob1Proc proc) {
        this.receiver = receiver;
        this.receive = receive;
        this.proc = proc;
    }

    @Hot(apart = true)
    void start(Ob1Proc from, int sendId, long wanted, boolean senderCanPut, long senderAddress) {
        Ob1Header.checkRange(0, wanted, receive.payload.size());
        if (from.failed) {
            receive.fail(Outcome.PROC_FAILED);
            return;
        }
        proc = from;
        id = receiver.rendezvousIds.add(this);
        ids = Ob1Header.pair(sendId, id);
        total = wanted;
        scheduled = 0;
        received = 0;
        Rdma rdma = senderCanPut ? Ob1Proc.rdmaFor(from.endpoints[from.leastBusy()], receive.payload) : null;
        SingleCopy singleCopy = senderAddress == 0 ? null : from.endpoints[0].singleCopy();
        if (singleCopy != null && receive.payload.stableAddress() != 0 && choosesSingleCopy(singleCopy)) {
            copyHalves(singleCopy, senderAddress, receive.payload.stableAddress());
        } else if (rdma == null || wanted == 0 || wanted < rdma.tuning().minSize()) {
            sendAck(wanted);
        } else if (!rdma.tuning().registerWhole() && rdma.tuning().copyLength() > 0) {
            sendAck(Math.min(wanted, rdma.tuning().copyLength()));
        }
        advance();
    }

    @Hot
    private boolean choosesSingleCopy(SingleCopy singleCopy) {
        if (total < singleCopy.minTrialSize()) {
            return total >= singleCopy.minSize();
        }
        timed = proc.tuner(total, total >= singleCopy.minSize());
        single = timed.isSingle();
        startedAt = System.nanoTime();
        return single;
    }

    /** Has the sender write the last half while this side reads the first, so that two cores share one copy. */
    @Hot
    private void copyHalves(SingleCopy singleCopy, long senderAddress, long address) {
        long half = total / 2 & -PAGE;
        scheduled = half;
        ControlFragment write = request(total - half);
        write.words[3] = address + half;
        receiver.sender.send(proc, write.set(Ob1Header.of(Ob1Header.WRITE, 0), ids, Ob1Header.WRITE_WORDS, null));
        scheduled = 0;
        if (singleCopy.read(senderAddress, address, half)) {
            received += half;
            receiver.sender.send(
                    proc, request(half).set(Ob1Header.of(Ob1Header.READ_FIN, 0), ids, Ob1Header.ACK_WORDS, null));
        } else {
            sendAck(half);
        }
        scheduled = total;
    }

    @Hot
    void onWriteFin(long length) {
        received += length;
        advance();
    }

    @Hot
    void onFrag(long position, Memory data, long offset, int length) {
        Ob1Header.checkRange(position, length, total);
        receive.store(position, data, offset, length);
        received += length;
        advance();
    }

    void onFragLost(long length) {
        receive.senderLostBuffer();
        received += length;
        advance();
    }

    /** Ends the receive, if its sender has been lost. */
    void failIfPeerHas() {
        if (proc.failed) {
            pieces.forEach(Registration::release);
            pieces.clear();
            timed = null;
            receiver.rendezvousIds.remove(id);
            // A sender that is only thought lost may still write where it was asked to.
            proc.lentForGood.add(receive.payload.memory());
            receive.fail(Outcome.PROC_FAILED);
        }
    }

    void onFin(long position, long moved) {
        int index = 0;
        while (index < pieces.size() && positions[index] != position) {
            index++;
        }
        if (index == pieces.size()) {
            throw Ob1Header.malformed("reports a put that was not asked for");
        }
        pieces.remove(index).release();
        System.arraycopy(positions, index + 1, positions, index, pieces.size() - index);
        received += moved;
        advance();
    }

    @Hot(apart = true)
    private void advance() {
        while (scheduled < total && pieces.size() < receiver.pipelineDepth * proc.endpoints.length) {
            schedulePiece();
        }
        if (received == total && pieces.isEmpty()) {
            if (timed != null) {
                timed.took(single, total, startedAt, System.nanoTime());
                timed = null;
            }
            receiver.rendezvousIds.remove(id);
            receive.finish();
        }
    }

    private void schedulePiece() {
        Payload payload = receive.payload;
        int index = proc.leastBusy();
        Endpoint endpoint = proc.endpoints[index];
        Rdma rdma = Ob1Proc.rdmaFor(endpoint, payload);
        if (rdma == null) {
            sendAck(total - scheduled);
            return;
        }
        boolean whole = rdma.tuning().registerWhole();
        long length = Math.min(
                total - scheduled, whole ? shareOf(endpoint) : rdma.tuning().pieceSize());
        // Every stripe registers the whole message, so that the next message finds it cached however it is cut.
        long skipped = whole ? scheduled : 0;
        Registration piece =
                rdma.register(payload.memory(), payload.offset() + scheduled - skipped, whole ? total : length, true);
        if (piece == null) {
            sendAck(length);
            return;
        }
        if (pieces.size() == positions.length) {
            positions = Arrays.copyOf(positions, positions.length * 2);
        }
        positions[pieces.size()] = scheduled;
        pieces.add(piece);
        proc.charge(index, length);
        ControlFragment request = request(length);
        request.words[3] = piece.key();
        request.words[4] = piece.address() + skipped;
        receiver.sender.send(proc, request.set(Ob1Header.of(Ob1Header.PUT, 0), ids, Ob1Header.PUT_WORDS, endpoint));
    }

    /** An endpoint's part of the message by bandwidth, rounded up to whole pages. */
    private long shareOf(Endpoint endpoint) {
        double all = 0;
        for (Endpoint other : proc.endpoints) {
            all += other.isUsable() ? Math.max(1, other.btl().bandwidth()) : 0;
        }
        return Math.ceilDiv((long) Math.ceil(total * (Math.max(1, endpoint.btl().bandwidth()) / all)), PAGE) * PAGE;
    }

    @Hot
    private void sendAck(long length) {
        receiver.sender.send(proc, request(length).set(Ob1Header.of(Ob1Header.ACK, 0), ids, Ob1Header.ACK_WORDS, null));
    }

    @Hot
    private ControlFragment request(long length) {
        ControlFragment request = receiver.sender.newControl();
        request.words[0] = scheduled;
        request.words[1] = length;
        request.words[2] = total;
        scheduled += length;
        return request;
    }
}
