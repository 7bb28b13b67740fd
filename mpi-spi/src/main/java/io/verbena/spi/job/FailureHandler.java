package io.verbena.spi.job;

import io.verbena.mca.VerbenaException;

/** Decides what follows from a fault that a component reports. The runtime gives one to its {@link ProcessContext}. */
public interface FailureHandler {
    /** See {@link ProcessContext#peerLost}. */
    void peerLost(Peer peer, VerbenaException cause);

    /** Ends the whole job. If this process lives on, it returns what the caller must throw. */
    Error abort(int status, String message);

    /** The same for a fault of this process, which a fault-tolerant job outlives. */
    default Error abortAlone(int status, String message) {
        return abort(status, message);
    }
}
