package io.verbena.runtime.progress;

import io.verbena.spi.progress.Operation;

/** Hears, for a moment, what threads are waiting for. Called by those threads, with the progress token held. */
public interface WaitWatcher {
    /** The thread has found an operation unfinished, and will look again. */
    void waitsFor(Operation operation);

    /** The thread has looked for a message. */
    void probed(int context, int source, int tag, boolean found);

    /** A poll has found nothing to do: that of a blocking call which is about to sleep, or that of a test or a probe. */
    void polledInVain(boolean blocking);
}
