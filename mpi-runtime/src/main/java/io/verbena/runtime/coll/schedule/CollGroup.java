package io.verbena.runtime.coll.schedule;

import io.verbena.runtime.error.MpiError;
import io.verbena.spi.job.Peer;
import io.verbena.spi.progress.Operation;
import org.jspecify.annotations.Nullable;

/** The processes of a communicator, and the context on which each receives its collectives' messages. */
public interface CollGroup {
    /** This process's rank in the local group. */
    int rank();

    /** The size of the local group. */
    int size();

    Peer peer(int rank);

    /** The context that a member of the local group keeps for this communicator's collectives alone. */
    int context(int rank);

    /** Counts a collective call that is beginning, so that a stuck job can tell who has not made it. */
    default void announce(Operation call) {}

    /** Whether every call must be described to {@link #agree}. */
    default boolean isChecked() {
        return false;
    }

    /** Ends the job unless the other members describe their call in the same words. A blocking call may wait here. */
    default void agree(String call, boolean blocking) {}

    /** Why the members can no longer complete a collective, or null while they can. */
    default @Nullable MpiError failure() {
        return null;
    }

    /** Whether the application would go on after such a failure. */
    default boolean returnsErrors() {
        return false;
    }

    /** No call has more bytes than this, unless it is {@code Integer.MAX_VALUE} or more. All members give the same answer. */
    default long largestCall() {
        return Long.MAX_VALUE;
    }

    /** Whether the local group comes first where both of an intercommunicator's are listed. The two give opposite answers. */
    default boolean isFirstSide() {
        return true;
    }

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
