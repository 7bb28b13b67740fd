package io.verbena.spi.progress;

/** Work that moves only when it is driven. Both methods are called with the progress token held, and never block. */
public interface Poller {
    /**
     * Does what is ready. This is the hot path, so a costly look (at a listening socket, say) may be made on only one
     * call in many.
     *
     * @return how many things were done; zero lets the caller yield or sleep
     */
    int poll();

    /**
     * Like {@link #poll()}, but skips nothing and holds nothing back. Called when time is not short: before a waiting
     * thread sleeps, and by the helper thread while the application is away.
     */
    default int sweep() {
        return poll();
    }
}
