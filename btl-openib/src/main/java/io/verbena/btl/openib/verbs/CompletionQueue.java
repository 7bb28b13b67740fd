package io.verbena.btl.openib.verbs;

/** Where a device reports finished work. The accessors read the batch of the latest {@link #poll()}. */
public interface CompletionQueue {
    /** Most completions that one poll returns. */
    int BATCH = 32;

    /** The status of work that went well. Any other is a {@link CompletionStatus}. */
    int SUCCESS = 0;

    /** Takes the next completions, and returns how many. */
    int poll();

    /** The id that the work was posted with. */
    long id(int index);

    int status(int index);

    int queuePair(int index);

    /** For a successful receive, its bytes. */
    int length(int index);
}
