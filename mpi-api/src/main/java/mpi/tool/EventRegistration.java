package mpi.tool;

import io.verbena.runtime.EventLog;

/** A callback's interest in one type of event. */
public final class EventRegistration implements AutoCloseable {
    private final EventLog.Subscription subscription;

    EventRegistration(EventLog.Subscription subscription) {
        this.subscription = subscription;
    }

    /** Delivers the events that are waiting, unless a callback is running, and then no more. It may be called twice. */
    @Override
    public void close() {
        subscription.cancel();
    }
}
