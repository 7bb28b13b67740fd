package io.verbena.mca;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.function.LongSupplier;

/**
 * The counters that components publish through MPI_T. A component counts in plain fields of its own, and registers a
 * function that reads them. Any thread may call that function at any time, so it must only read.
 */
public final class PerfVariables {
    private final List<Variable> variables = new ArrayList<>();

    /** Starts with no counters. */
    public PerfVariables() {}

    /**
     * One published counter.
     *
     * @param name the full name, starting with the framework and component, such as {@code pml_ob1_unexpected}
     * @param help what it counts
     * @param perPeer whether it has a value for each world rank
     * @param reader gives the value for a world rank, or the only value for any argument
     */
    public record Variable(String name, String help, boolean perPeer, IntToLongFunction reader) {}

    private record Single(LongSupplier value) implements IntToLongFunction {
        @Override
        public long applyAsLong(int ignored) {
            return value.getAsLong();
        }
    }

    /** Publishes a counter with one value. */
    public synchronized void add(String name, String help, LongSupplier value) {
        variables.add(new Variable(name, help, false, new Single(value)));
    }

    /** Publishes a counter with one value for each rank of the world. */
    public synchronized void addPerPeer(String name, String help, IntToLongFunction byWorldRank) {
        variables.add(new Variable(name, help, true, byWorldRank));
    }

    /** Returns the counters published so far, in the order of their publication. */
    public synchronized List<Variable> all() {
        return List.copyOf(variables);
    }
}
