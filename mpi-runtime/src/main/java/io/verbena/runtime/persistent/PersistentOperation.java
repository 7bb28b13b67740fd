package io.verbena.runtime.persistent;

import io.verbena.platform.jit.Hot;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;

/**
 * An operation that is prepared once, and may be started again each time that it has been released. Use with the progress
 * token held.
 */
@Hot(onFirstUse = true)
public abstract class PersistentOperation extends Operation {
    private final PersistentDriver driver;

    /** From the start until the release. */
    private boolean active;

    /** From the start until it is done. */
    boolean running;

    /** Whether it is on the driver's list. */
    boolean driven;

    private boolean closed;

    protected PersistentOperation(PersistentDriver driver) {
        this.driver = driver;
    }

    /** Starts it, or throws {@link MpiError} and leaves it inactive. */
    @Hot
    public final void start() {
        if (active) {
            throw new MpiError(ErrorClass.REQUEST, "the request is active; wait for it before starting it again");
        }
        begin();
        active = true;
        running = true;
        advance();
        if (running && !driven) {
            driver.add(this);
        }
    }

    /** Gives back what it holds, as soon as it is inactive. */
    public final void close() {
        if (!closed) {
            closed = true;
            if (!active) {
                dispose();
            }
        }
    }

    /** Whether it has been started and not yet released. */
    protected final boolean isActive() {
        return active;
    }

    /** Prepares a run. If it throws, nothing must have been sent. */
    protected abstract void begin();

    /** Does what can be done without waiting, and returns whether there was anything. It must {@link #end} the run at last. */
    protected abstract boolean advance();

    protected abstract void dispose();

    /** Ends a run. The operation may have been disposed of when this returns. */
    @Hot
    protected final void end(Outcome outcome) {
        running = false;
        complete(outcome);
    }

    @Override
    @Hot
    protected final void recycle() {
        active = false;
        if (closed) {
            dispose();
        }
    }
}
