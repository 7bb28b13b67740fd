package io.verbena.btl.openib.config;

/** One entry of {@code btl_openib_receive_queues}, with its defaults filled in. */
public sealed interface QueueSpec {
    /** Payload bytes of each buffer. */
    int size();

    int buffers();

    /** Used buffers are posted again when no more than this many remain. */
    int low();

    /**
     * A queue for each peer, which sends only what it has credits for.
     *
     * @param window credits that gather before they are returned by themselves
     * @param reserve counts against {@code btl_openib_free_list_max}; credits themselves need no buffer
     */
    record PerPeer(int size, int buffers, int low, int window, int reserve) implements QueueSpec {}

    /**
     * A queue for all peers.
     *
     * @param sends most sends to one peer that may be unacknowledged
     * @param initial buffers posted at first
     * @param limit the queue doubles when fewer than this many remain
     */
    record Shared(int size, int buffers, int low, int sends, int initial, int limit) implements QueueSpec {}
}
