package io.verbena.launcher.placement;

import io.verbena.mca.Param;
import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers the flags that apply to the whole job from its parts. */
final class JobFlags {
    private JobFlags() {}

    static PlacementOptions merge(List<Part> parts) {
        PlacementOptions job = new PlacementOptions();
        for (Part part : parts) {
            PlacementOptions flags = part.options();
            job.defaultHostfile = agree("--default-hostfile", job.defaultHostfile, flags.defaultHostfile);
            job.rankfile = agree("--rankfile", job.rankfile, flags.rankfile);
            job.mapBy = agree("--map-by", agree("--map-by", job.mapBy, flags.mapBy), flags.byNode ? "node" : null);
            job.rankBy = agree("--rank-by", job.rankBy, flags.rankBy);
            job.bindTo = agree("--bind-to", job.bindTo, flags.bindTo);
            job.cpuSet = agree("--cpu-set", job.cpuSet, flags.cpuSet);
            job.hardwareThreads |= flags.hardwareThreads;
            job.oversubscribe |= flags.oversubscribe;
            job.noOversubscribe |= flags.noOversubscribe;
            job.noLocal |= flags.noLocal;
            job.reportBindings |= flags.reportBindings;
            job.displayMap |= flags.displayMap;
            job.displayAllocation |= flags.displayAllocation;
        }
        return job;
    }

    /** A flag's value or, without the flag, its parameter's. */
    static Choice choice(@Nullable String value, String flag, Param<String> param, Settings settings) {
        return value != null ? new Choice(value, flag) : new Choice(settings.get(param), param.name() + " =");
    }

    private static @Nullable String agree(String flag, @Nullable String earlier, @Nullable String later) {
        if (earlier != null && later != null && !earlier.equals(later)) {
            throw new VerbenaException(
                    flag + " applies to the whole job, but is given as both " + earlier + " and " + later + ".",
                    "Give it once.");
        }
        return earlier != null ? earlier : later;
    }
}
