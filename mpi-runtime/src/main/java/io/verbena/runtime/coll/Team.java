package io.verbena.runtime.coll;

import io.verbena.runtime.coll.schedule.Members;
import org.jspecify.annotations.Nullable;

/** What collectives need of a communicator. The answers never change. */
public interface Team extends Members {
    /** This process's neighbours, or null if the communicator has no topology. */
    default @Nullable Neighbors neighbors() {
        return null;
    }
}
