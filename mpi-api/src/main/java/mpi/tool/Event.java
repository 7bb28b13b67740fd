package mpi.tool;

import java.util.List;

/** Something that has happened in the library. It never changes, and may be kept after the callback. */
public final class Event {
    private final EventType type;
    private final long timestamp;
    private final List<Object> values;

    Event(EventType type, long timestamp, List<Object> values) {
        this.type = type;
        this.timestamp = timestamp;
        this.values = values;
    }

    /** Returns what kind of event it is. */
    public EventType type() {
        return type;
    }

    /** Returns what raised it. */
    public EventSource source() {
        return type.source();
    }

    /** Returns when it happened, on the clock of its source. */
    public long timestamp() {
        return timestamp;
    }

    /** Returns the values of its {@linkplain EventType#fields() fields}, each a {@code Long} or a {@code String}. */
    public List<Object> values() {
        return values;
    }

    /**
     * Returns the value of one field.
     *
     * @throws IllegalArgumentException if its type has no such field
     */
    public Object read(String field) {
        int index = type.fields().indexOf(field);
        if (index < 0) {
            throw new IllegalArgumentException(type + " has no field " + field + "; it has " + type.fields() + ".");
        }
        return values.get(index);
    }

    /** Returns the name of its type, and its values. */
    @Override
    public String toString() {
        return type + " " + values;
    }
}
