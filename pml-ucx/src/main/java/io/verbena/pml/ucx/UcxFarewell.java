package io.verbena.pml.ucx;

/**
 * Finalize's business with one endpoint: its messages are flushed, and then a process of another job is told that this
 * one goes. Nothing is owed to a peer that has gone first, and UCX can take a minute to give up on it, or never does.
 */
final class UcxFarewell {
    private final UcxEndpoint endpoint;
    private final UcxControlMessages control;
    private final UcpRequestParam param;
    private final boolean backlog;
    private long flush;
    private boolean told;
    private long deadline = UcxWorker.closingDeadline();

    /** With a backlog, UCX still holds sends to the peer. */
    UcxFarewell(UcxEndpoint endpoint, boolean backlog, UcxControlMessages control, UcpRequestParam param) {
        this.endpoint = endpoint;
        this.backlog = backlog;
        this.control = control;
        this.param = param;
        flush = hasPeerGone() ? Ucp.DONE : startFlush();
    }

    private long startFlush() {
        return Ucp.flush(endpoint.handle, param.reset().address());
    }

    private boolean hasPeerGone() {
        return endpoint.failed
                || endpoint.hungUp
                || (endpoint.peer.isOfOtherJob() && control.hasDisconnected(endpoint.peer));
    }

    /** Moves on, and returns true once there is no more to wait for. Do not call again then. */
    boolean isOver() {
        // A job that has had its messages and been disconnected from may have been killed since.
        boolean owed = !told
                && (backlog
                        || !endpoint.peer.isOfOtherJob()
                        || endpoint.peer.job().isInUse());
        boolean givenUp = hasPeerGone() || (!owed && System.nanoTime() - deadline > 0);
        if (!givenUp && !Ucp.hasEnded(flush)) {
            return false;
        }
        if (flush > 0) {
            Ucp.free(flush);
        }
        if (givenUp || told || !endpoint.peer.isOfOtherJob()) {
            return true;
        }
        control.sendDisconnect(endpoint);
        told = true;
        deadline = UcxWorker.closingDeadline();
        flush = startFlush();
        return false;
    }
}
