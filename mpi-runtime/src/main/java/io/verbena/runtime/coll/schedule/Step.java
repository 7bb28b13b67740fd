package io.verbena.runtime.coll.schedule;

/** The instructions of a lane. Each takes {@link #WORDS} words: its code and a small number, then four operands. */
final class Step {
    static final int WORDS = 5;

    static final int SEND = 0;
    static final int RECEIVE = 1;
    static final int AWAIT = 2;
    static final int AWAIT_ALL = 3;
    static final int COPY = 4;
    static final int COMBINE = 5;
    static final int MARK = 6;
    static final int AWAIT_MARK = 7;
    static final int RAISE_FLAG = 8;
    static final int AWAIT_FLAG = 9;
    static final int TAKE = 10;
    static final int AWAIT_FLAGS = 11;

    /** Does nothing, but holds the arguments with which a {@link Rewriter} writes the steps that follow. */
    static final int REWRITE = 12;

    private Step() {}
}
