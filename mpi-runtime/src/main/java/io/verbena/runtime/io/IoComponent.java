package io.verbena.runtime.io;

import io.verbena.mca.Component;
import io.verbena.mca.Param;
import io.verbena.mca.Settings;
import java.util.List;

/** One way to carry out a collective read or write. */
public abstract class IoComponent implements Component {
    private final String name;
    private final int priority;

    private IoComponent(String name, int priority) {
        this.name = name;
        this.priority = priority;
    }

    @Override
    public final String name() {
        return name;
    }

    @Override
    public final List<Param<?>> parameters() {
        return List.of();
    }

    @Override
    public final int priority(Settings settings) {
        return priority;
    }

    /** Some ranks gather the interleaved pieces of all, and access the file in large blocks. */
    public static final class Aggregating extends IoComponent {
        /** Called by {@link java.util.ServiceLoader}. */
        public Aggregating() {
            super("twophase", 30);
        }

        @Override
        public List<String> synonyms() {
            return List.of("ompio", "romio314", "romio321");
        }
    }

    /** Each rank accesses its own pieces. This serves whatever the other does not, whether selected or not. */
    public static final class Individual extends IoComponent {
        /** Called by {@link java.util.ServiceLoader}. */
        public Individual() {
            super("individual", 10);
        }
    }
}
