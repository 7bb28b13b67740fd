package io.verbena.btl.openib.verbs;

/** Takes requests for one peer. Work completes in the order posted; work that fails is reported even if it was not signalled. */
public interface WorkQueue {
    /** Flag: report this request's completion. */
    int SIGNALED = 2;

    /** Flag: copy the bytes during the call, which saves the device a fetch. */
    int INLINE = 8;

    /** That which its completions carry. */
    int number();

    void send(long id, long address, int length, int localKey, int flags);

    void write(long id, long address, int length, int localKey, long remoteAddress, int remoteKey, int flags);

    /** Always signalled, as are the atomics, which store the 8 bytes that they found at {@code address}. */
    void read(long id, long address, int length, int localKey, long remoteAddress, int remoteKey);

    void fetchAndAdd(long id, long address, int localKey, long remoteAddress, int remoteKey, long addend);

    void compareAndSwap(
            long id, long address, int localKey, long remoteAddress, int remoteKey, long expected, long value);

    /** Stops it for good: it moves no more bytes either way. What had completed is still reported. Never throws. */
    void halt();

    /** Whether the device vouches that a peer's write reaches memory in the order of its addresses. Ask once connected. */
    boolean storesWritesInOrder();
}
