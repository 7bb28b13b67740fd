package io.verbena.runtime.progress;

import io.verbena.runtime.error.MpiError;
import org.jspecify.annotations.Nullable;

/** The processes that a wait depends on. */
public interface FailureScope {
    /** Why they can no longer end the wait, or null while they can. */
    @Nullable
    MpiError failure();

    /** The wait has lasted, so there is time for a look that costs more. */
    default void beforeSleep() {}
}
