package io.verbena.runtime.progress;

import io.verbena.platform.jit.Hot;

/** How a wait ended. */
@Hot
public enum WaitResult {
    DONE,
    /** Its {@link FailureScope} has a failure. */
    FAILED,
    /** The thread's flag is still set. */
    INTERRUPTED,
    TIMED_OUT
}
