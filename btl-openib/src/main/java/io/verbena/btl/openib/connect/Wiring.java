package io.verbena.btl.openib.connect;

import io.verbena.btl.openib.config.ReceiveQueues;
import io.verbena.btl.openib.verbs.WorkQueue;
import java.util.List;

/** The queue pairs of one connection of a path, and how the two ends join them. */
public interface Wiring {
    /** Most numbers that one end tells the other. */
    int MAX_NUMBERS = ReceiveQueues.MAX_QUEUES + 3;

    /** One for each receive queue. */
    List<? extends WorkQueue> workQueues();

    /** The most bytes that they send inline. */
    int maxInline();

    /** What the peer must know to join its end to this one, as far as that has come. */
    List<Integer> numbers();

    /** Takes the peer's numbers. Returns false if the peer must hear our new ones, and answer, before this end is joined. */
    boolean join(List<Integer> theirs);

    /** Frees the queue pairs, which have been halted and whose completions have been polled. */
    void close();
}
