package io.verbena.btl.openib.verbs;

/**
 * A domain of extended reliable connections (XRC), which the processes of a host share. One connection, from an
 * {@link Initiator} elsewhere to a {@link Target} here, reaches every shared queue in the domain.
 */
public interface XrcDomain {
    /** Receive buffers that senders name by number. The number also picks the process whose memory a transfer reaches. */
    interface NumberedQueue extends Device.SharedQueue {
        int number();
    }

    /** The sending end of a connection. It takes no receives. */
    interface Initiator extends QueuePair {
        /** Names the peer's shared queue for the next request, of whatever kind. */
        void aimAtQueue(int number);
    }

    /** One process's handle on the receiving end, which lasts until every handle has been closed. */
    interface Target {
        int number();

        /** Stops it for every process. Never throws. */
        void halt();

        void close();
    }

    /** Its completions carry the number of the target that the message came through. */
    NumberedQueue createSharedQueue(int buffers, CompletionQueue completions);

    Initiator createInitiator(QueuePair.InitAttributes init);

    /** Makes a target that is ready to receive from this initiator. */
    Target createTarget(
            int pkeyIndex, AddressVector route, int initiator, int firstPacket, QueuePair.Reliability reliability);

    /** Opens one that another process has made. */
    Target openTarget(int number);
}
