package io.verbena.btl.openib.connect;

import io.verbena.btl.openib.memory.Block;
import io.verbena.btl.openib.verbs.QueuePair;
import io.verbena.btl.openib.verbs.VerbsException;
import io.verbena.mca.VerbenaException;
import io.verbena.spi.job.Peer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One path, as those who connect it see it. */
public interface Connectable {
    /** Finds the path that a request names. */
    interface Directory {
        /** Returns null if there is no such path, or it has been given up. */
        @Nullable
        Connectable find(Peer peer, int index);
    }

    Span span();

    /** One for each receive queue. The first call makes them. */
    List<QueuePair> queuePairs();

    /** The memory in which the peer is to write credits. The first call makes it. */
    Block mailbox();

    boolean isJoined();

    /** Says that our queue pairs are all connected. */
    void onJoined(long remoteMailbox, int remoteKey);

    /** Says, after {@link #onJoined}, that the peer's are too, and that we may be the first to send. */
    void onPeerReady();

    /** Has {@link Connector#request} called from the next polls on. */
    void want();

    /** Says that the peer has closed its end, as it does when it finalizes or dies. */
    void onHangUp(VerbsException cause);

    /** Gives the path up. */
    void lose(VerbenaException cause);
}
