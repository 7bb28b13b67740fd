package io.verbena.pml.ucx;

import io.verbena.spi.job.Peer;

/** The UCX endpoint to one peer. */
final class Connection {
    final Peer peer;
    /** The {@code ucp_ep_h}. */
    final long endpoint;

    final Throttle throttle;
    private final Connections owner;

    Connection(Connections owner, Peer peer, long endpoint, Throttle throttle) {
        this.owner = owner;
        this.peer = peer;
        this.endpoint = endpoint;
        this.throttle = throttle;
    }

    /** Ends the job if the status of a send is a failure. */
    void check(long status) {
        if (status != Ucp.OK) {
            owner.lose(peer, status);
        }
    }
}
