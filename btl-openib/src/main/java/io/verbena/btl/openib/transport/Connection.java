package io.verbena.btl.openib.transport;

import io.verbena.btl.openib.config.QueueSpec;
import io.verbena.btl.openib.memory.Block;
import io.verbena.btl.openib.memory.BlockPool;
import io.verbena.btl.openib.verbs.CompletionQueue;
import io.verbena.btl.openib.verbs.QueuePair;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import io.verbena.platform.memory.Memory;
import io.verbena.spi.btl.Endpoint;
import io.verbena.spi.memory.Payload;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a {@link PeerPath} has once it is used: a queue pair and a lane for each receive queue, a lane for rings, and a mailbox. */
final class Connection {
    /** Beyond this many frames in flight, more would only take send buffers. */
    private static final int MOST_SENDS_TO_OWN_QUEUE = 128;

    private static final int ROOM_FOR_TRANSFERS = 32;
    private static final int ROOM_FOR_CREDITS = 2;

    final PeerPath path;
    final Counters counters;
    final Block mailbox;
    final RingLane ring;
    final List<QueuePair> queuePairs = new ArrayList<>();
    long remoteMailbox;
    int remoteMailboxKey;

    private final Hca hca;
    private final QueueLane[] lanes;
    private final QueueLane transferLane;
    private final int maxPiece;
    private boolean established;

    /** Short fragments that the peer has yet to send before it is offered a ring. It is offered one at 0 only. */
    private long framesUntilRing;

    /** A transfer whose later pieces wait for room. */
    private @Nullable Transfer unfinished;

    Connection(PeerPath path, Hca hca, int maxPiece) {
        this.path = path;
        this.hca = hca;
        this.maxPiece = maxPiece;
        Transport transport = path.transport;
        counters = transport.counters;
        framesUntilRing = Math.max(1, transport.ringThreshold);
        List<QueueSpec> specs = transport.queues.queues();
        lanes = new QueueLane[specs.size()];
        int[] depths = new int[lanes.length];
        int completions = 0;
        for (int index = 0; index < lanes.length; index++) {
            QueueSpec spec = specs.get(index);
            depths[index] = Math.min(
                    hca.maxQueueDepth(),
                    ROOM_FOR_CREDITS
                            + (spec instanceof QueueSpec.Shared shared
                                    ? shared.sends()
                                    : Math.min(spec.buffers(), MOST_SENDS_TO_OWN_QUEUE))
                            + (index == 0 ? transport.ringSlots : 0)
                            + (index == lanes.length - 1 ? ROOM_FOR_TRANSFERS : 0));
            completions += depths[index] + (spec instanceof QueueSpec.PerPeer ? spec.buffers() : 0);
        }
        CompletionQueue reporting = hca.reserveCompletions(completions);
        mailbox = hca.takeMailbox();
        for (int index = 0; index < lanes.length; index++) {
            QueuePair queuePair = hca.createQueuePair(path.span().local(), reporting, index, depths[index]);
            SendQueue queue = new SendQueue(path, queuePair, depths[index], hca.maxInline());
            lanes[index] = new QueueLane(
                    this,
                    queue,
                    mailbox,
                    index,
                    lanes.length + 1,
                    specs.get(index),
                    hca.receiveBuffers(index, queuePair));
            queuePairs.add(queuePair);
            hca.addLane(queuePair.number(), lanes[index]);
        }
        transferLane = lanes[lanes.length - 1];
        ring = new RingLane(this, lanes[0].queue, mailbox, lanes.length, lanes.length + 1);
    }

    /** The bytes of a mailbox: an entry each way for every lane. */
    static int mailboxSize(int queues) {
        return 2 * (queues + 1) * Lane.ENTRY;
    }

    boolean isEstablished() {
        return established;
    }

    /** Whether the peer has written to us over every queue pair. On iWARP, the side that accepted must not send before. */
    boolean isGreeted() {
        for (QueueLane lane : lanes) {
            if (lane.readMailbox() < 0) {
                return false;
            }
        }
        return true;
    }

    /** Sends the first credits, which also greet the peer. */
    void establish() {
        established = true;
        for (QueueLane lane : lanes) {
            lane.report(false);
        }
        ring.reportIfOwed();
    }

    /** Offers a frame to the lane that suits it; see {@link Endpoint#send}. */
    @Inline
    boolean send(long header0, long header1, int sequence, int pathIndex, Payload payload, long position, int length) {
        Lane lane = ring;
        if (length > ring.capacity || !ring.hasRoom()) {
            int index = 0;
            while (lanes[index].capacity < length) {
                index++;
            }
            lane = lanes[index];
            if (!lane.hasRoom()) {
                return refuse();
            }
        }
        BlockPool pool = hca.sendPool(length);
        Block frame = pool.peek();
        if (frame == null) {
            return refuse();
        }
        payload.pack(position, Memory.ALL, frame.address + Frame.HEADER, length);
        pool.take();
        Frame.write(frame.address, header0, header1, sequence, pathIndex, lane.creditsToCarry());
        // The last buffer must come back by itself, in case the pool cannot grow.
        lane.transmit(frame, length, pool.isEmpty());
        return true;
    }

    private boolean refuse() {
        counters.refusals++;
        return false;
    }

    /** Takes a frame that has arrived over this connection, to whichever path it was offered. */
    @Hot(apart = true)
    void deliver(long frame, int length) {
        if (length < 0) {
            throw path.damaged("it is shorter than its header");
        }
        int index = Frame.path(frame);
        (index == path.index ? path : otherPath(index)).accept(frame, length);
        if (length <= path.transport.queues.eagerLimit() && --framesUntilRing == 0) {
            hca.offerRing(this);
        }
    }

    private PeerPath otherPath(int index) {
        if (index >= path.link.paths().size()) {
            throw path.damaged("there is no path " + index);
        }
        return path.link.paths().get(index);
    }

    boolean canStartTransfer() {
        return unfinished == null && transferLane.queue.hasRoom();
    }

    /** Call only if {@link #canStartTransfer()}. */
    void start(Transfer transfer) {
        if (transfer.unposted() == 0) {
            transferLane.writeTotal(transfer, true);
        } else {
            unfinished = transfer;
            postPieces();
        }
    }

    private void postPieces() {
        for (Transfer transfer = unfinished; transfer != null && transferLane.queue.hasRoom(); transfer = unfinished) {
            int length = (int) Math.min(transfer.unposted(), maxPiece);
            unfinished = length == transfer.unposted() ? null : transfer;
            transferLane.queue.post(transfer, length);
        }
    }

    /** A completion has made room in a lane's send queue. */
    @Hot
    void onRoom(QueueLane lane) {
        lane.reportIfOwed();
        ring.reportIfOwed();
        postPieces();
    }

    /** Whether all that was sent is known to have arrived. If the device would not say so by itself, it is asked to. */
    boolean flush() {
        boolean flushed = unfinished == null;
        for (QueueLane lane : lanes) {
            if (lane.queue.hasUnconfirmed()) {
                flushed = false;
                if (lane.queue.hasUnsignalled()) {
                    lane.report(true);
                }
            }
        }
        return flushed;
    }

    /** Stops every queue pair. Frames that had arrived are still delivered. */
    void halt(Collection<Parcel> frames, Collection<Transfer> transfers) {
        for (QueueLane lane : lanes) {
            lane.queue.halt(frames, transfers);
        }
        if (unfinished != null) {
            transfers.add(unfinished);
            unfinished = null;
        }
    }
}
