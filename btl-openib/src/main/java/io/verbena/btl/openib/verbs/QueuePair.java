package io.verbena.btl.openib.verbs;

import org.jspecify.annotations.Nullable;

/**
 * One end of a reliable connection. Work completes in the order posted; work that fails is reported even if it was not
 * signalled. Receives may be added only if it has no shared queue.
 */
public interface QueuePair extends ReceiveQueue {
    /** Flag: report this request's completion. */
    int SIGNALED = 2;

    /** Flag: copy the bytes during the call, which saves the device a fetch. */
    int INLINE = 8;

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

    int number();

    /** Makes it ready to receive from, and send to, another. Both ends number their packets from {@code firstPacket}. */
    void connect(AddressVector route, int remoteNumber, int firstPacket, Reliability reliability);

    void send(long id, long address, int length, int localKey, int flags);

    void write(long id, long address, int length, int localKey, long remoteAddress, int remoteKey, int flags);

    /** Always signalled, as are the atomics, which store the 8 bytes that they found at {@code address}. */
    void read(long id, long address, int length, int localKey, long remoteAddress, int remoteKey);

    void fetchAndAdd(long id, long address, int localKey, long remoteAddress, int remoteKey, long addend);

    void compareAndSwap(
            long id, long address, int localKey, long remoteAddress, int remoteKey, long expected, long value);

    /** Stops it for good: it moves no more bytes either way. What had completed is still reported. Never throws. */
    void halt();
}
