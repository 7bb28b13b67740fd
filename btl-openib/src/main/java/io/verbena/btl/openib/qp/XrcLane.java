package io.verbena.btl.openib.qp;

import io.verbena.btl.openib.verbs.WorkQueue;

/**
 * Stands for a queue pair to one shared queue of one peer. A request may be posted later than the call, so even inline
 * bytes must stay in place until it completes, as frames do.
 */
final class XrcLane implements WorkQueue {
    /** The number of the peer's shared queue, once joined. */
    int remoteQueue;

    private final XrcWiring wiring;
    private final XrcSender sender;
    private final int number;

    XrcLane(XrcWiring wiring, XrcSender sender, int number) {
        this.wiring = wiring;
        this.sender = sender;
        this.number = number;
    }

    @Override
    public int number() {
        return number;
    }

    @Override
    public void send(long id, long address, int length, int localKey, int flags) {
        sender.next().set(this, XrcRequest.Verb.SEND, id, address, length, localKey, flags);
        sender.submit();
    }

    @Override
    public void write(long id, long address, int length, int localKey, long remoteAddress, int remoteKey, int flags) {
        sender.next()
                .set(this, XrcRequest.Verb.WRITE, id, address, length, localKey, flags)
                .aim(remoteAddress, remoteKey, 0, 0);
        sender.submit();
    }

    @Override
    public void read(long id, long address, int length, int localKey, long remoteAddress, int remoteKey) {
        sender.next()
                .set(this, XrcRequest.Verb.READ, id, address, length, localKey, SIGNALED)
                .aim(remoteAddress, remoteKey, 0, 0);
        sender.submit();
    }

    @Override
    public void fetchAndAdd(long id, long address, int localKey, long remoteAddress, int remoteKey, long addend) {
        sender.next()
                .set(this, XrcRequest.Verb.FETCH_AND_ADD, id, address, Long.BYTES, localKey, SIGNALED)
                .aim(remoteAddress, remoteKey, addend, 0);
        sender.submit();
    }

    @Override
    public void compareAndSwap(
            long id, long address, int localKey, long remoteAddress, int remoteKey, long expected, long value) {
        sender.next()
                .set(this, XrcRequest.Verb.COMPARE_AND_SWAP, id, address, Long.BYTES, localKey, SIGNALED)
                .aim(remoteAddress, remoteKey, expected, value);
        sender.submit();
    }

    @Override
    public void halt() {
        wiring.halt();
    }

    /** The peer's writes come through a queue pair that may be another process's, which cannot be asked. */
    @Override
    public boolean storesWritesInOrder() {
        return false;
    }
}
