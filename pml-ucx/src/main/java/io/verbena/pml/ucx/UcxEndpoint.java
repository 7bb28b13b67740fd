package io.verbena.pml.ucx;

import io.verbena.platform.jit.Inline;
import io.verbena.spi.job.Peer;
import io.verbena.spi.progress.Outcome;

/** The UCX endpoint to one peer. */
final class UcxEndpoint {
    final Peer peer;
    /** The {@code ucp_ep_h}. */
    final long handle;

    final UcxFlowControl flowControl;

    /** Whether the peer has been lost, after which the handle is not to be used. */
    boolean failed;

    /** Whether UCX has found the peer gone, and it had a right to go. */
    boolean hungUp;

    private final UcxEndpoints owner;

    UcxEndpoint(UcxEndpoints owner, Peer peer, long handle, UcxFlowControl flowControl) {
        this.owner = owner;
        this.peer = peer;
        this.handle = handle;
        this.flowControl = flowControl;
    }

    /** How a send with this status has ended. A failure reports the peer as lost. */
    @Inline
    Outcome outcomeOf(long status) {
        return status != Ucp.OK && (failed || owner.lose(peer, status)) ? Outcome.PROC_FAILED : Outcome.OK;
    }

    void fail() {
        failed = true;
        flowControl.shut();
    }
}
