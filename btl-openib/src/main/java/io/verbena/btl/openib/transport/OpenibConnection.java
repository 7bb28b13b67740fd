package io.verbena.btl.openib.transport;

import io.verbena.btl.openib.config.QueueSpec;
import io.verbena.btl.openib.connect.Wiring;
import io.verbena.btl.openib.memory.RegisteredBuffer;
import io.verbena.btl.openib.memory.RegisteredBufferPool;
import io.verbena.btl.openib.verbs.WorkQueue;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import io.verbena.platform.memory.Memory;
import io.verbena.spi.btl.Endpoint;
import io.verbena.spi.memory.Payload;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One generation of an {@link OpenibEndpoint}: a queue pair and a channel for each receive queue, a channel for rings, and a credit buffer. */
final class OpenibConnection {
    /** Beyond this many frames in flight, more would only take send buffers. */
    private static final int MOST_SENDS_TO_OWN_QUEUE = 128;

    private static final int ROOM_FOR_TRANSFERS = 32;
    private static final int ROOM_FOR_CREDITS = 2;

    final OpenibEndpoint path;
    final OpenibCounters counters;
    final RegisteredBuffer creditBuffer;
    final EagerRdmaChannel ring;
    final Wiring wiring;
    final int generation;
    long remoteCreditBuffer;
    int remoteCreditKey;

    private final Hca hca;
    private final SendReceiveChannel[] channels;
    private final SendReceiveChannel transferChannel;
    private final int maxPiece;
    private boolean established;

    /** Short fragments that the peer has yet to send before it is offered a ring. It is offered one at 0 only. */
    private long framesUntilRing;

    /** A transfer whose later pieces wait for room. */
    private @Nullable RdmaOperation unfinished;

    OpenibConnection(OpenibEndpoint path, Hca hca, int maxPiece) {
        this.path = path;
        this.hca = hca;
        generation = path.generation();
        this.maxPiece = maxPiece;
        OpenibTransport transport = path.transport;
        counters = transport.counters;
        framesUntilRing = Math.max(1, transport.ringThreshold);
        List<QueueSpec> specs = transport.queues.queues();
        channels = new SendReceiveChannel[specs.size()];
        int[] depths = new int[channels.length];

        for (int index = 0; index < channels.length; index++) {
            QueueSpec spec = specs.get(index);
            depths[index] = Math.min(
                    hca.maxQueueDepth(),
                    ROOM_FOR_CREDITS
                            + (spec instanceof QueueSpec.Shared shared
                                    ? shared.sends()
                                    : Math.min(spec.buffers(), MOST_SENDS_TO_OWN_QUEUE))
                            + (index == 0 ? transport.ringSlots : 0)
                            + (index == channels.length - 1 ? ROOM_FOR_TRANSFERS : 0));
        }
        wiring = hca.wire(path.portPair(), depths);
        creditBuffer = hca.takeCreditBuffer();
        for (int index = 0; index < channels.length; index++) {
            WorkQueue queuePair = wiring.workQueues().get(index);
            SendQueue queue = new SendQueue(path, queuePair, depths[index], wiring.maxInline());
            channels[index] = new SendReceiveChannel(
                    this,
                    queue,
                    creditBuffer,
                    index,
                    channels.length + 1,
                    specs.get(index),
                    hca.receiveBuffers(path.portPair(), index, queuePair));
            hca.channels.put(queuePair.number(), channels[index]);
        }
        transferChannel = channels[channels.length - 1];
        ring = new EagerRdmaChannel(this, channels[0].queue, creditBuffer, channels.length, channels.length + 1);
    }

    /** The bytes of a credit buffer: an entry each way for every channel. */
    static int creditBufferSize(int queues) {
        return 2 * (queues + 1) * CreditChannel.ENTRY;
    }

    boolean isEstablished() {
        return established;
    }

    boolean isHalted() {
        return transferChannel.queue.isHalted();
    }

    /** Whether the peer has written to us over every queue pair. On iWARP, the side that accepted must not send before. */
    boolean hasFirstCredits() {
        for (SendReceiveChannel channel : channels) {
            if (channel.readCredits() < 0) {
                return false;
            }
        }
        return true;
    }

    /** Sends the first credits, which also tell the peer that it may send. */
    void establish() {
        established = true;
        for (SendReceiveChannel channel : channels) {
            channel.report(false);
        }
        ring.reportIfOwed();
    }

    /** Offers a frame to the channel that suits it; see {@link Endpoint#send}. */
    @Inline
    boolean send(long header0, long header1, int sequence, int pathIndex, Payload payload, long position, int length) {
        CreditChannel channel = ring;
        if (length > ring.capacity || !ring.hasRoom()) {
            int index = 0;
            while (channels[index].capacity < length) {
                index++;
            }
            channel = channels[index];
            if (!channel.hasRoom()) {
                return refuse();
            }
        }
        RegisteredBufferPool pool = hca.sendPool(length);
        RegisteredBuffer frame = pool.peek();
        if (frame == null) {
            return refuse();
        }
        payload.pack(position, Memory.ALL, frame.address + OpenibFrame.HEADER, length);
        pool.take();
        OpenibFrame.write(frame.address, header0, header1, sequence, pathIndex, channel.creditsToCarry());
        // The last buffer must come back by itself, in case the pool cannot grow.
        channel.transmit(frame, length, pool.isEmpty());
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
        int index = OpenibFrame.path(frame);
        (index == path.index ? path : otherPath(index)).accept(frame, length);
        if (length <= path.transport.queues.eagerLimit() && --framesUntilRing == 0) {
            hca.offerRing(this);
        }
    }

    private OpenibEndpoint otherPath(int index) {
        if (index >= path.proc.paths().size()) {
            throw path.damaged("there is no path " + index);
        }
        return path.proc.paths().get(index);
    }

    boolean canStartTransfer() {
        return unfinished == null && transferChannel.queue.hasRoom();
    }

    /** Call only if {@link #canStartTransfer()}. */
    void start(RdmaOperation transfer) {
        if (transfer.unposted() == 0) {
            transferChannel.writeTotal(transfer, true);
        } else {
            unfinished = transfer;
            postPieces();
        }
    }

    private void postPieces() {
        for (RdmaOperation transfer = unfinished;
                transfer != null && transferChannel.queue.hasRoom();
                transfer = unfinished) {
            int length = (int) Math.min(transfer.unposted(), maxPiece);
            unfinished = length == transfer.unposted() ? null : transfer;
            transferChannel.queue.post(transfer, length);
        }
    }

    /** A completion has made room in a channel's send queue. */
    @Hot
    void onRoom(SendReceiveChannel channel) {
        channel.reportIfOwed();
        ring.reportIfOwed();
        postPieces();
    }

    /** Whether all that was sent is known to have arrived. If the device would not say so by itself, it is asked to. */
    boolean flush() {
        boolean flushed = unfinished == null;
        for (SendReceiveChannel channel : channels) {
            if (channel.queue.hasUnconfirmed()) {
                flushed = false;
                if (channel.queue.hasUnsignalled()) {
                    channel.report(true);
                }
            }
        }
        return flushed;
    }

    /** Stops every queue pair. Frames that had arrived are still delivered. */
    void halt(Collection<PendingFrame> frames, Collection<RdmaOperation> transfers) {
        for (SendReceiveChannel channel : channels) {
            channel.queue.halt(frames, transfers);
        }
        if (unfinished != null) {
            transfers.add(unfinished);
            unfinished = null;
        }
        hca.retire(this);
    }

    /** Frees a halted connection, once its completions have been polled. */
    void close() {
        if (ring.close()) {
            hca.onRingClosed(ring);
        }
        for (SendReceiveChannel channel : channels) {
            hca.channels.remove(channel.queue.queuePair.number());
        }
        wiring.close();
        for (SendReceiveChannel channel : channels) {
            channel.releaseBuffers();
        }
        creditBuffer.release();
    }
}
