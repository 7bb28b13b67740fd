package io.verbena.spi.btl;

import io.verbena.spi.job.Peer;
import io.verbena.spi.job.ProcessContext;
import io.verbena.spi.memory.BufferLostException;
import io.verbena.spi.memory.Payload;
import org.jspecify.annotations.Nullable;

/** One {@link Btl} module's way to one peer. Call with the progress token held. */
public interface Endpoint {
    Btl btl();

    Peer peer();

    /**
     * Offers one fragment, without blocking: two header words, which mean nothing to the BTL, and a piece of a payload.
     *
     * <p>An accepted fragment has been copied. It arrives whole and once, even if the application never calls again, or the BTL reports the peer to {@link ProcessContext#peerLost}. Fragments may overtake each other. Callbacks never run
     * inside this call, but it may be made inside one.
     *
     * @param length at most {@link Btl#maxSendSize()}; may be zero
     * @return false if nothing was taken, for want of room or of a connection: drive progress and offer it again
     * @throws BufferLostException from {@link Payload#pack}; nothing was taken, and the endpoint stays usable
     */
    boolean send(long header0, long header1, Payload payload, long position, int length);

    /** Null unless the peer's memory may be within reach. */
    default @Nullable SingleCopy singleCopy() {
        return null;
    }

    /** False while this path has failed and others to the peer remain. It then refuses every offer. */
    default boolean isUsable() {
        return true;
    }

    /**
     * Gives up a peer that has been lost. What is owed to it is dropped, so that the module can be flushed, and the
     * transfers under way complete from a later poll. No offer follows.
     */
    default void abandon() {}
}
