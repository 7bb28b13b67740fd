package io.verbena.spi.progress;

/** What a thread can wait for while it drives progress. */
@FunctionalInterface
public interface Awaitable {
    /** Asked with the progress token held, before each turn of a wait, and never again once it has returned true. */
    boolean isDone();
}
