package io.verbena.btl.openib.connect;

import io.verbena.btl.openib.memory.RegisteredBuffer;
import io.verbena.btl.openib.verbs.VerbsException;
import io.verbena.mca.VerbenaException;
import io.verbena.spi.job.Peer;
import org.jspecify.annotations.Nullable;

/** One path, as those who connect it see it. */
public interface ConnectableEndpoint {
    /** Finds the path that a request names. */
    interface Directory {
        /** Returns null if there is no such path, or the peer has been given up. */
        @Nullable
        ConnectableEndpoint find(Peer peer, int index);
    }

    PortPair portPair();

    /** Counts the connections, and the attempts at one, that either end has given up. Only ends of one generation join. */
    int generation();

    /** Moves on to the peer's generation if that is later, and returns false if it is earlier. */
    boolean catchUp(int generation);

    /** This generation's. The first call makes it. */
    Wiring wiring();

    /** The memory in which the peer is to write credits. The first call makes it. */
    RegisteredBuffer creditBuffer();

    boolean isJoined();

    /** Says that our queue pairs are all connected. */
    void onJoined(long remoteCreditBuffer, int remoteKey);

    /** Says, after {@link #onJoined}, that the peer's are too, and that we may be the first to send. */
    void onPeerReady();

    /** Has {@link OpenibConnector#request} called from the next polls on. */
    void want();

    /** Says that a request was rejected, or that the peer has closed its end, as it also does when it finalizes or dies. */
    void onDisconnect(VerbsException cause);

    /** Gives this generation up, for a cause that may pass. */
    void lose(VerbenaException cause);
}
