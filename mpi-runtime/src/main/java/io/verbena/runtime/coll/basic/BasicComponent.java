package io.verbena.runtime.coll.basic;

import io.verbena.mca.Param;
import io.verbena.mca.Settings;
import io.verbena.runtime.coll.CollComponent;
import io.verbena.runtime.coll.CollModule;
import io.verbena.runtime.coll.schedule.CollGroup;
import io.verbena.spi.job.ProcessContext;
import java.util.List;

/** Serves intercommunicators, neighbourhoods, and whatever other components decline. It cannot be excluded. */
public final class BasicComponent implements CollComponent, CollComponent.Provider {
    private static final Param<Integer> PRIORITY = Param.integer("coll_basic_priority")
            .defaultValue(10)
            .level(6)
            .help("Rank of the plain algorithms among the coll components. Above the others, it serves every call.");

    /** Called by {@link java.util.ServiceLoader}. */
    public BasicComponent() {}

    @Override
    public String name() {
        return "basic";
    }

    /** Open MPI's components for the cases that this one covers, which its users must name in a selection list. */
    @Override
    public List<String> synonyms() {
        return List.of("self", "inter", "libnbc");
    }

    @Override
    public List<Param<?>> parameters() {
        return List.of(PRIORITY);
    }

    @Override
    public int priority(Settings settings) {
        return settings.get(PRIORITY);
    }

    @Override
    public Provider open(ProcessContext context) {
        return this;
    }

    @Override
    public CollModule attach(CollGroup group) {
        return new BasicModule(group);
    }
}
