package io.verbena.spi.progress;

/** What is left to do when an operation is done, such as copying its data to where the user wants it. */
public interface Epilogue {
    /**
     * Runs once, with the progress token held, in the thread that completes the request. If the request was freed, it
     * runs as the operation's listener instead, so it must not wait.
     *
     * @throws RuntimeException the runtime's error, to have the request fail
     */
    void run(Operation done);

    /** Whether only one thread may run it, because it writes to a confined arena. */
    default boolean isConfined() {
        return false;
    }

    /** Whether it {@linkplain #isConfined() is confined}, and not to the calling thread. */
    default boolean isForAnotherThread() {
        return false;
    }
}
