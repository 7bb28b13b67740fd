package io.verbena.spi.coll;

/** Some ranks of an {@link Offload}. Its members prepare their calls in one order, and post them in that order. */
public interface OffloadTeam {
    int MAX_ID = (1 << 15) - 1;

    /** What {@link #prepare} returns, on every member alike, for a call that the library does not carry out. */
    long DECLINED = 0;

    /** Goes on with making the team, and says whether it may be used. */
    boolean isReady();

    /** Returns a request, or {@link #DECLINED}. No buffer is touched yet, and the arguments may be reused at once. */
    long prepare(OffloadArguments call);

    /** Starts a request. It cannot be cancelled: its memory is the library's until {@link #isDone} says otherwise. */
    void post(long request);

    /** Drives nothing. After a fault the other members may wait for ever, and the memory may still be in use. */
    boolean isDone(long request);

    /** Gives back a request that is done, or was never posted. */
    void free(long request);

    /** Call when the team is ready and has no request. */
    void close();
}
