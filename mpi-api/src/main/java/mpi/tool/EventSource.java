package mpi.tool;

/** What raises events and stamps them with its clock. There is one: the process. */
public final class EventSource {
    static final EventSource PROCESS = new EventSource();

    private static final long NANOSECONDS = 1_000_000_000L;

    private final long origin = System.nanoTime();

    private EventSource() {}

    /** Returns its name. */
    public String name() {
        return "process";
    }

    /** Returns what it covers. */
    public String description() {
        return "All threads of this process, on the JVM's monotonic clock.";
    }

    /** Tells whether its events reach the callbacks in the order of their timestamps. They do. */
    public boolean isOrdered() {
        return true;
    }

    /** Returns the unit of its timestamps. They do not wrap round within a {@code long}. */
    public long ticksPerSecond() {
        return NANOSECONDS;
    }

    /** Returns the time now, in ticks since a fixed moment in this process's past. */
    public long timestamp() {
        return ticksAt(System.nanoTime());
    }

    long ticksAt(long nanoTime) {
        return nanoTime - origin;
    }

    /** Returns the name. */
    @Override
    public String toString() {
        return name();
    }
}
