package io.verbena.btl.openib.verbs;

import org.jspecify.annotations.Nullable;

/** One end of a reliable connection. Receives may be added only if it has no shared queue. */
public interface QueuePair extends WorkQueue, ReceiveQueue {
    /**
     * How a queue pair is made.
     *
     * @param receiveDepth ignored if there is a shared queue
     * @param maxInline the most bytes that will be sent {@link #INLINE}
     */
    record InitAttributes(
            int port,
            int pkeyIndex,
            CompletionQueue completions,
            Device.@Nullable SharedQueue shared,
            int sendDepth,
            int receiveDepth,
            int maxInline) {}

    /**
     * How a connection behaves; both ends must have the same MTU and read depth.
     *
     * @param mtu in bytes
     * @param timeout an acknowledgement is awaited for 4.096 us times two to this power
     * @param rnrRetries how often to resend when the receiver is not ready; 7 is for ever
     * @param rnrTimer the InfiniBand code for how long the peer should then wait
     */
    record Reliability(int mtu, int timeout, int retries, int rnrRetries, int rnrTimer, int readDepth) {}

    /** Makes it ready to receive from, and send to, another. Both ends number their packets from {@code firstPacket}. */
    void connect(AddressVector route, int remoteNumber, int firstPacket, Reliability reliability);

    /** Destroys it, and with it any of its completions that have not been polled. */
    void close();
}
