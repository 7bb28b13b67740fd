package mpi.tool;

import io.verbena.api.ProcessRuntime;
import io.verbena.runtime.EventKind;
import io.verbena.runtime.EventLog;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import mpi.MPIException;

/**
 * A kind of event. Callbacks run one at a time, in a thread whose MPI call is about to return, and may call MPI. An
 * exception from one counts as uncaught.
 */
public final class EventType {
    private final EventKind kind;
    private final EventLog log;
    private final EventSource source = EventSource.PROCESS;

    EventType(EventKind kind, EventLog log) {
        this.kind = kind;
        this.log = log;
    }

    /** Returns the full name, such as {@code pml_ob1_unexpected_message}. */
    public String name() {
        return kind.fullName();
    }

    /** Returns when it is raised. */
    public String description() {
        return kind.help();
    }

    /** Returns the names of the values that each such event has. */
    public List<String> fields() {
        return kind.fields();
    }

    /**
     * Has a callback hear of each such event, until the registration is closed.
     *
     * @throws MPIException after Finalize
     */
    public EventRegistration register(Consumer<Event> callback) throws MPIException {
        return register(callback, _ -> {});
    }

    /**
     * The same, with a second callback that is told how many events were dropped, because more than {@code
     * mpi_event_queue_size} were waiting.
     *
     * @throws MPIException after Finalize
     */
    public EventRegistration register(Consumer<Event> callback, LongConsumer onDropped) throws MPIException {
        Objects.requireNonNull(callback, "callback");
        Objects.requireNonNull(onDropped, "onDropped");
        if (ProcessRuntime.current() == null) {
            throw new MPIException(name() + " cannot be registered after Finalize.");
        }
        return new EventRegistration(log.subscribe(kind, new EventLog.Listener() {
            @Override
            public void onEvent(long time, List<Object> values) {
                callback.accept(new Event(EventType.this, source.ticksAt(time), values));
            }

            @Override
            public void onDropped(long count) {
                onDropped.accept(count);
            }
        }));
    }

    EventSource source() {
        return source;
    }

    /** Returns the name. */
    @Override
    public String toString() {
        return name();
    }
}
