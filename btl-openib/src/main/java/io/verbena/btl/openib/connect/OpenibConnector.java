package io.verbena.btl.openib.connect;

/** One way to connect paths. */
public interface OpenibConnector {
    /** Asks the peer to connect. It is called again, at growing intervals, until the path is ready or given up. */
    void request(ConnectableEndpoint path);

    /** Lets go of a path's generation, which has ended. */
    default void forget(ConnectableEndpoint path) {}

    /** Handles requests and replies, and returns how many. */
    int poll();
}
