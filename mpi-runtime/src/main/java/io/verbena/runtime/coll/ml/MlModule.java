package io.verbena.runtime.coll.ml;

import io.verbena.mca.Settings;
import io.verbena.runtime.coll.Call;
import io.verbena.runtime.coll.CollFastPath;
import io.verbena.runtime.coll.CollModule;
import io.verbena.runtime.coll.Collective;
import io.verbena.runtime.coll.schedule.CollGroup;
import io.verbena.runtime.coll.schedule.Schedule;
import io.verbena.runtime.coll.tuned.UserChoices;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Decides which of a communicator's calls go through its hierarchy, and plans long ones a batch at a time. */
final class MlModule implements CollModule {
    private final MlProvider provider;
    private final CollGroup group;
    private final int size;
    private final int fullestHost;
    private final @Nullable UserChoices userChoices;

    private int delay;
    private @Nullable HierarchyDiscovery setUp;
    private @Nullable Pipelines pipelines;
    private Map<Collective, Hierarchy> hierarchies = Map.of();
    private long largestElement;

    MlModule(MlProvider provider, CollGroup group, int fullestHost) {
        this.provider = provider;
        this.group = group;
        this.fullestHost = fullestHost;
        size = group.size();
        Settings settings = provider.context.settings();
        userChoices = provider.requested ? null : UserChoices.read(settings, size);
        delay = provider.requested ? 0 : settings.get(MlComponent.DELAY);
    }

    @Override
    public Plan plan(Call call) {
        Collective kind = call.kind();
        Schedule schedule = call.schedule();
        long bytes = call.commonBytes(size);
        if (!offers(kind)
                || !schedule.isCommutative()
                || (bytes == 0 && kind != Collective.BARRIER)
                || (userChoices != null && userChoices.cover(call))) {
            return Plan.DECLINED;
        }
        if (pipelines == null) {
            schedule.planOnlyOnce();
            // Two operands have only one grouping; more must not change theirs from one call to the next.
            boolean mayWait = bytes < provider.segment && (size == 2 || schedule.isExact());
            if (setUp == null && mayWait && delay-- > 0) {
                return Plan.DECLINED;
            }
            setUp = setUp == null ? new HierarchyDiscovery(provider, group) : setUp;
            schedule.wantWholeMessages(false);
            if (setUp.plan(schedule)) {
                return Plan.PARTIAL;
            }
            schedule.wantWholeMessages(kind != Collective.BCAST);
            hierarchies = setUp.hierarchies();
            largestElement = setUp.largestElement(fullestHost);
            pipelines = new Pipelines(group.rank(), provider.segment, provider.batch);
        }
        if (schedule.elementBytes() > largestElement) {
            return Plan.DECLINED;
        }
        schedule.setCallBytes(bytes, call.kind() == Collective.BCAST);
        return pipelines.plan(Objects.requireNonNull(hierarchies.get(kind)), call) ? Plan.COMPLETE : Plan.PARTIAL;
    }

    private static boolean offers(Collective kind) {
        return kind == Collective.ALLREDUCE
                || kind == Collective.BARRIER
                || kind == Collective.BCAST
                || kind == Collective.REDUCE
                || kind == Collective.ALLGATHER;
    }

    @Override
    public @Nullable CollFastPath fastPath(Collective kind) {
        Hierarchy hierarchy = hierarchies.get(kind);
        return hierarchy == null || !hierarchy.isFlat() || userChoices != null
                ? null
                : hierarchy.subgroups[0].steps.fastPath(Math.min(provider.segment / size, largestElement));
    }

    @Override
    public String describe(Call call) {
        return "ml: " + hierarchies.get(call.kind());
    }

    @Override
    public void close() {
        if (setUp != null) {
            setUp.close();
        }
    }
}
