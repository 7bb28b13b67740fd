package io.verbena.spi.btl;

import io.verbena.spi.job.Peer;
import io.verbena.spi.progress.Progress;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One module of a transport: an interface, a port, or the whole of it. Every call is made with the progress token held
 * (see {@link Progress}), and none blocks.
 */
public interface Btl {
    /** The port that this module uses, such as {@code mlx5_0:1}, if {@code --report-transports} should show one. */
    default Optional<String> port() {
        return Optional.empty();
    }

    /** Longest message sent before its receive is posted; at most {@link #maxSendSize()}. */
    int eagerLimit();

    /** Most payload bytes in one fragment; at least 64. */
    int maxSendSize();

    /** In Mbit/s: this module's weight when a long message is striped over several. */
    long bandwidth();

    /**
     * The way to a peer, the same object each time. Cheap: the connection itself is made by the first send.
     *
     * @return null if this module cannot reach the peer, on which both sides must agree
     */
    @Nullable
    Endpoint endpoint(Peer peer);

    /** Transfers that need no copy, or null if this module has none. */
    default @Nullable Rdma rdma() {
        return null;
    }

    /**
     * Says that a process on another machine is about to join. A module that has kept to this machine opens up, and renews
     * its entry on the card. May be called many times.
     */
    default void prepareForOtherHosts() {}

    /** Whether every accepted fragment has left, so that it will arrive even if this module is never driven again. */
    default boolean isFlushed() {
        return true;
    }

    /** Says that the job is finalizing: from now on a peer that hangs up is no fault. Traffic still flows. */
    default void expectDisconnects() {}

    /** Frees everything. Every rank has flushed by then, and no call follows. */
    void close();
}
