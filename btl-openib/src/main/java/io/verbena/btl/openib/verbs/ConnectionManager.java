package io.verbena.btl.openib.verbs;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** Connects queue pairs by IP address: rdmacm. Listeners and observers are called from {@link #poll()} only. */
public interface ConnectionManager {
    /** The bytes that travel with a request, and with its reply. They may arrive padded. */
    int PRIVATE_DATA_BYTES = 56;

    /** Hears how one end of a connection fares. */
    interface Observer {
        /** The peer has accepted our request, and the queue pair is ready to send. */
        void onAccepted(byte[] reply);

        /** The request failed or was rejected, or the connection has ended. */
        void onEnded(String event);
    }

    /**
     * One end of a connection.
     *
     * @param serviceLevel or -1 for the one that comes with the route
     */
    record End(QueuePair queuePair, QueuePair.Reliability reliability, int serviceLevel, Observer observer) {}

    /** Hears of requests. */
    interface Listener {
        /** Returns null to reject. */
        @Nullable
        Reply onRequest(byte[] privateData);
    }

    /** The acceptance of a request. */
    interface Reply {
        End end();

        byte[] privateData();
    }

    /** Listens on a free port of an address, and returns the port. */
    int listen(InetAddress address, Listener listener);

    void connect(InetAddress from, InetSocketAddress to, End end, byte[] privateData);

    /** Ends a queue pair's connection, or the attempt at one, if it has either. The peer hears of it, and the observer does not. */
    void release(QueuePair queuePair);

    /** Handles the events that are waiting, and returns how many. It costs a system call. */
    int poll();

    void close();
}
