package io.verbena.runtime.coll;

/** A {@link CollFastPath}'s call with fixed arguments, in a form that never waits. Nothing else may run on its communicator. */
public interface SplitCall {
    /** Begins a run. */
    void begin();

    /**
     * Does what can be done, and returns whether the run is over.
     *
     * @throws io.verbena.runtime.error.MpiError if it is over and has failed
     */
    boolean advance();
}
