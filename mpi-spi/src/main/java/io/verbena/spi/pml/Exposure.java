package io.verbena.spi.pml;

import io.verbena.spi.job.Peer;
import org.jspecify.annotations.Nullable;

/**
 * This process's part of one window, opened to transfers in which its own threads take no part. The ranks swap keys,
 * {@link #reach} one another, and drive progress until all are connected. Call with the progress token held.
 */
public interface Exposure {
    /** Whether it comes with the words of {@link RemoteWindow#fetchAndAdd}, for which even its owner needs a key. */
    boolean hasWords();

    /** What a peer passes to its own {@link #reach}. Empty if no device joins the two. */
    byte[] keyFor(Peer peer);

    /** The way to a peer's part, from a key that is not empty. Null if the peer's threads would have to do the work. */
    @Nullable
    RemoteWindow reach(Peer peer, byte[] key);

    /** Whether those that were reached need nothing more from their owners. */
    boolean isConnected();

    /** Call when no rank has a transfer under way. What was reached is then of no more use. */
    void close();
}
