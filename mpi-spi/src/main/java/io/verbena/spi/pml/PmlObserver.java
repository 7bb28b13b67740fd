package io.verbena.spi.pml;

import io.verbena.spi.job.Peer;

/** Hears what a PML does that the application cannot see. It is called in the middle of a poll, and must not call the PML. */
public interface PmlObserver {
    /** A message has arrived before its receive. The envelope is valid during the call. */
    void unexpected(int context, Envelope message);

    /** A peer has been told to wait for receives, since so many bytes of its messages lie here. */
    void throttled(Peer sender, long bytes);
}
