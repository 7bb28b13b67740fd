package io.verbena.pml.ob1;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.memory.Memory;
import io.verbena.spi.btl.Endpoint;
import io.verbena.spi.btl.Rdma;
import io.verbena.spi.btl.Registration;
import io.verbena.spi.btl.SingleCopy;
import io.verbena.spi.memory.Payload;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The receiver's side of a rendezvous: asks for the message in ranges, and counts them in. See {@link SendOperation}. */
@Hot(onFirstUse = true)
final class Intake {
    private static final long PAGE = 4096;

    private final Inbox inbox;
    private final ReceiveOperation receive;
    private Route route;
    private int id;
    private long ids;
    private long total;
    private long asked;
    private long arrived;

    /** What is to hear how long this message took, if anything. */
    private @Nullable CopyChoice timed;

    private boolean single;
    private long startedAt;

    /** The pieces that are registered, and where each starts in the message. */
    private final List<Registration> pieces = new ArrayList<>();

    private long[] positions = new long[4];

    Intake(Inbox inbox, ReceiveOperation receive, Route route) {
        this.inbox = inbox;
        this.receive = receive;
        this.route = route;
    }

    @Hot(apart = true)
    void start(Route from, int sendId, long wanted, boolean senderCanPut, long senderAddress) {
        Header.checkRange(0, wanted, receive.payload.size());
        route = from;
        id = inbox.intakes.add(this);
        ids = Header.pair(sendId, id);
        total = wanted;
        asked = 0;
        arrived = 0;
        Rdma rdma = senderCanPut ? Route.rdmaFor(from.endpoints[from.leastBusy()], receive.payload) : null;
        SingleCopy direct = senderAddress == 0 ? null : from.endpoints[0].singleCopy();
        if (direct != null && receive.payload.stableAddress() != 0 && choosesSingleCopy(direct)) {
            copyHalves(direct, senderAddress, receive.payload.stableAddress());
        } else if (rdma == null || wanted == 0 || wanted < rdma.tuning().minSize()) {
            askForCopy(wanted);
        } else if (!rdma.tuning().registerWhole() && rdma.tuning().copyLength() > 0) {
            askForCopy(Math.min(wanted, rdma.tuning().copyLength()));
        }
        advance();
    }

    @Hot
    private boolean choosesSingleCopy(SingleCopy direct) {
        if (total >= direct.minSize() || total < direct.minTrialSize()) {
            return total >= direct.minSize();
        }
        timed = route.copyChoice(total);
        single = timed.isSingle();
        startedAt = System.nanoTime();
        return single;
    }

    /** Has the sender write the last half while this side reads the first, so that two cores share one copy. */
    @Hot
    private void copyHalves(SingleCopy direct, long senderAddress, long address) {
        long half = total / 2 & -PAGE;
        asked = half;
        Control write = request(total - half);
        write.words[3] = address + half;
        inbox.outbox.send(route, write.set(Header.of(Header.WRITE, 0), ids, Header.WRITE_WORDS, null));
        asked = 0;
        if (direct.read(senderAddress, address, half)) {
            arrived += half;
            inbox.outbox.send(route, request(half).set(Header.of(Header.TAKEN, 0), ids, Header.COPY_WORDS, null));
        } else {
            askForCopy(half);
        }
        asked = total;
    }

    @Hot
    void onWritten(long length) {
        arrived += length;
        advance();
    }

    @Hot
    void onData(long position, Memory data, long offset, int length) {
        Header.checkRange(position, length, total);
        receive.store(position, data, offset, length);
        arrived += length;
        advance();
    }

    void onLost(long length) {
        receive.senderLostBuffer();
        arrived += length;
        advance();
    }

    void onPutDone(long position, long moved) {
        int index = 0;
        while (index < pieces.size() && positions[index] != position) {
            index++;
        }
        if (index == pieces.size()) {
            throw Header.malformed("reports a put that was not asked for");
        }
        pieces.remove(index).release();
        System.arraycopy(positions, index + 1, positions, index, pieces.size() - index);
        arrived += moved;
        advance();
    }

    @Hot(apart = true)
    private void advance() {
        while (asked < total && pieces.size() < inbox.pipelineDepth * route.endpoints.length) {
            askForPiece();
        }
        if (arrived == total && pieces.isEmpty()) {
            if (timed != null) {
                timed.took(single, total, startedAt, System.nanoTime());
                timed = null;
            }
            inbox.intakes.remove(id);
            receive.finish();
        }
    }

    private void askForPiece() {
        Payload payload = receive.payload;
        int index = route.leastBusy();
        Endpoint endpoint = route.endpoints[index];
        Rdma rdma = Route.rdmaFor(endpoint, payload);
        if (rdma == null) {
            askForCopy(total - asked);
            return;
        }
        boolean whole = rdma.tuning().registerWhole();
        long length = Math.min(
                total - asked, whole ? shareOf(endpoint) : rdma.tuning().pieceSize());
        // Every stripe registers the whole message, so that the next message finds it cached however it is cut.
        long skipped = whole ? asked : 0;
        Registration piece =
                rdma.register(payload.memory(), payload.offset() + asked - skipped, whole ? total : length, true);
        if (piece == null) {
            askForCopy(length);
            return;
        }
        if (pieces.size() == positions.length) {
            positions = Arrays.copyOf(positions, positions.length * 2);
        }
        positions[pieces.size()] = asked;
        pieces.add(piece);
        route.charge(index, length);
        Control request = request(length);
        request.words[3] = piece.key();
        request.words[4] = piece.address() + skipped;
        inbox.outbox.send(route, request.set(Header.of(Header.PUT, 0), ids, Header.PUT_WORDS, endpoint));
    }

    /** An endpoint's part of the message by bandwidth, rounded up to whole pages. */
    private long shareOf(Endpoint endpoint) {
        double all = 0;
        for (Endpoint other : route.endpoints) {
            all += other.isUsable() ? Math.max(1, other.btl().bandwidth()) : 0;
        }
        return Math.ceilDiv((long) Math.ceil(total * (Math.max(1, endpoint.btl().bandwidth()) / all)), PAGE) * PAGE;
    }

    @Hot
    private void askForCopy(long length) {
        inbox.outbox.send(route, request(length).set(Header.of(Header.COPY, 0), ids, Header.COPY_WORDS, null));
    }

    @Hot
    private Control request(long length) {
        Control request = inbox.outbox.newControl();
        request.words[0] = asked;
        request.words[1] = length;
        request.words[2] = total;
        asked += length;
        return request;
    }
}
