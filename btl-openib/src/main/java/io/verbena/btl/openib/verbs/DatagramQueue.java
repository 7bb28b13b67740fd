package io.verbena.btl.openib.verbs;

/** An unreliable queue pair, which can send to any other. */
public interface DatagramQueue extends ReceiveQueue {
    /** The bytes that a receive buffer holds before the message, for a routing header. */
    int HEADER = 40;

    int number();

    /** Resolves a route, which on RoCE may wait for the neighbour's address. The handle lasts as long as the device. */
    long resolve(AddressVector route);

    /** Sends one packet, signalled. */
    void send(long id, long address, int length, int localKey, long resolvedRoute, int remoteNumber);

    /** Makes it usable again after work has failed. It keeps its number, and loses its receive buffers. */
    void reset();
}
