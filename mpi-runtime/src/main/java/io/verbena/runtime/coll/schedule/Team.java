package io.verbena.runtime.coll.schedule;

import io.verbena.spi.job.Peer;

/** The processes of a communicator, and the context on which each receives its collectives' messages. */
public interface Team {
    /** This process's rank in the local group. */
    int rank();

    /** The size of the local group. */
    int size();

    Peer peer(int rank);

    /** The context that a member of the local group keeps for this communicator's collectives alone. */
    int context(int rank);

    /** The size of an intercommunicator's remote group; 0 in an intracommunicator. */
    default int remoteSize() {
        return 0;
    }

    default Peer remotePeer(int rank) {
        throw new IndexOutOfBoundsException(rank);
    }

    default int remoteContext(int rank) {
        throw new IndexOutOfBoundsException(rank);
    }
}
