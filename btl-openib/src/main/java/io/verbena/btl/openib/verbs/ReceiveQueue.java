package io.verbena.btl.openib.verbs;

/** Takes buffers for arriving messages, and fills them in the order given. */
public interface ReceiveQueue {
    /** Adds a buffer, which the device may not see before {@link #commitReceives()}. */
    void addReceive(long id, long address, int length, int localKey);

    void commitReceives();
}
