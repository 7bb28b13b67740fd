package io.verbena.pml.ucx;

import io.verbena.spi.job.Peer;

/** The UCX endpoint to one peer. */
final class UcxEndpoint {
    final Peer peer;
    /** The {@code ucp_ep_h}. */
    final long handle;

    final UcxFlowControl flowControl;
    private final UcxEndpoints owner;

    UcxEndpoint(UcxEndpoints owner, Peer peer, long handle, UcxFlowControl flowControl) {
        this.owner = owner;
        this.peer = peer;
        this.handle = handle;
        this.flowControl = flowControl;
    }

    /** Ends the job if the status of a send is a failure. */
    void check(long status) {
        if (status != Ucp.OK) {
            owner.lose(peer, status);
        }
    }
}
