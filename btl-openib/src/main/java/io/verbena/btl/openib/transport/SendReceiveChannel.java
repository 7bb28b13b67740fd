package io.verbena.btl.openib.transport;

import io.verbena.btl.openib.config.QueueSpec;
import io.verbena.btl.openib.memory.RegisteredBuffer;
import io.verbena.platform.jit.Hot;

/**
 * The channel of one entry of {@code btl_openib_receive_queues}: frames go by send and receive. A per-peer queue grants a
 * credit for each buffer that it posts. A shared one grants none, and the sender limits what it has in flight.
 */
final class SendReceiveChannel extends CreditChannel {
    /** Payload bytes that the peer's buffers hold. */
    final int capacity;

    private final ReceiveBuffers buffers;

    /** Most frames in flight to a shared queue; 0 for a per-peer one. */
    private final int sharedSends;

    SendReceiveChannel(
            OpenibConnection connection,
            SendQueue queue,
            RegisteredBuffer creditBuffer,
            int index,
            int channels,
            QueueSpec spec,
            ReceiveBuffers buffers) {
        super(connection, queue, creditBuffer, index, channels);
        this.buffers = buffers;
        capacity = spec.size();
        sharedSends = spec instanceof QueueSpec.Shared shared ? shared.sends() : 0;
        allowed = sharedSends;
        if (spec instanceof QueueSpec.PerPeer perPeer) {
            granted = buffers.count();
            window = Math.min(perPeer.window(), buffers.count());
        }
    }

    @Override
    @Hot(apart = true)
    void transmit(RegisteredBuffer frame, int length, boolean signal) {
        sent++;
        connection.counters.sends++;
        // Only a completion lets more go to a shared queue.
        queue.send(this, frame, length, signal || (sharedSends > 0 && 2 * (allowed - sent) < sharedSends));
    }

    @Override
    void onDelivered() {
        if (sharedSends > 0) {
            allowed++;
        }
    }

    @Hot(apart = true)
    void onReceive(int id, int bytes) {
        long frame = buffers.address(id);
        if (sharedSends == 0) {
            takeCreditsOf(frame);
        }
        connection.deliver(frame, bytes - OpenibFrame.HEADER);
        if (sharedSends > 0) {
            buffers.recycle(id);
        } else if (!queue.isHalted()) {
            received++;
            granted += buffers.recycle(id);
            reportIfDue();
        }
    }

    /** A buffer that a failed connection had taken from a shared queue must go back to it. */
    void onReceiveFailed(int id) {
        if (sharedSends > 0) {
            buffers.recycle(id);
        }
    }

    /** Call once the queue pair has been destroyed. */
    void releaseBuffers() {
        if (sharedSends == 0) {
            buffers.release();
        }
    }
}
