package io.verbena.runtime.coll;

import org.jspecify.annotations.Nullable;

/** One component's algorithms on one communicator. Calls reach it in the order in which they were made. */
public interface CollModule {
    /** What {@link #plan} did. */
    enum Plan {
        /** Nothing: the module of the next lower priority is asked. Every member must decline alike. */
        DECLINED,
        /** It wrote all the steps that were left. */
        COMPLETE,
        /** It wrote some steps, and is to be asked again once they have run. Later calls wait until then. */
        PARTIAL
    }

    /** Writes steps to the call's schedule. It neither sends nor waits. */
    Plan plan(Call call);

    /** Says, for the log, how it would carry out a call that it has just accepted. */
    String describe(Call call);

    /** Asked after it has planned a call: what may stand in for it on short ones of that kind from now on. */
    default @Nullable CollFastPath fastPath(Collective kind) {
        return null;
    }

    /** Called when the communicator has been freed and its last call is done. */
    default void close() {}
}
