package io.verbena.runtime.comm;

/** What becomes of a communicator's errors, as far as that decides whether the job can outlive a lost member. */
public enum ErrorPolicy {
    /** They end the job. */
    FATAL,
    /** The application hears of them. */
    RETURN,
    /** It carries a window or a file, whose protocols cannot be unwound. */
    NO_RECOVERY
}
