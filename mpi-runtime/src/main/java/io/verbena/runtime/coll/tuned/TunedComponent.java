package io.verbena.runtime.coll.tuned;

import io.verbena.mca.Param;
import io.verbena.mca.Setting;
import io.verbena.mca.Settings;
import io.verbena.runtime.coll.CollComponent;
import io.verbena.runtime.coll.CollModule;
import io.verbena.runtime.coll.schedule.CollGroup;
import io.verbena.spi.job.ProcessContext;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Picks among the established algorithms, on intracommunicators. */
public final class TunedComponent implements CollComponent {
    /** Called by {@link java.util.ServiceLoader}. */
    public TunedComponent() {}

    @Override
    public String name() {
        return "tuned";
    }

    @Override
    public List<Param<?>> parameters() {
        List<Param<?>> all = new ArrayList<>(List.of(
                TunedParams.PRIORITY,
                TunedParams.DYNAMIC,
                TunedParams.RULES_FILE,
                TunedParams.SMALL_BLOCK,
                TunedParams.SMALL_MESSAGE,
                TunedParams.LARGE_MESSAGE,
                TunedParams.SEGMENT,
                TunedParams.SMALL_COMMUNICATOR));
        for (Forcing forcing : Forcing.all()) {
            all.addAll(forcing.parameters());
        }
        return all;
    }

    @Override
    public int priority(Settings settings) {
        return settings.get(TunedParams.PRIORITY);
    }

    @Override
    public void check(Settings settings) {
        if (settings.get(TunedParams.DYNAMIC)) {
            UserChoices.rules(settings);
        }
    }

    @Override
    public Provider open(ProcessContext context) {
        Settings settings = context.settings();
        if (!settings.isSet(TunedParams.DYNAMIC)) {
            for (Setting setting : settings.all()) {
                String name = setting.name();
                if (name.equals(TunedParams.RULES_FILE.name())
                        || (name.startsWith("coll_tuned_") && name.endsWith("_algorithm"))) {
                    context.warn(name + " has no effect unless " + TunedParams.DYNAMIC.name() + " is 1.");
                }
            }
        }
        return new Modules(settings, new Defaults(settings));
    }

    private record Modules(Settings settings, Defaults defaults) implements Provider {
        @Override
        public @Nullable CollModule attach(CollGroup group) {
            return group.remoteSize() > 0
                    ? null
                    : new TunedModule(group.size(), defaults, UserChoices.read(settings, group.size()));
        }
    }
}
