package io.verbena.launcher.cli;

import io.verbena.launcher.flag.FlagValues;
import io.verbena.launcher.link.AppContext;
import io.verbena.launcher.link.JobPlan;
import io.verbena.launcher.placement.AppPlacement;
import io.verbena.mca.Settings;
import java.util.List;

/**
 * The job that the user asks for.
 *
 * @param warnings what is amiss with the settings without being an error
 * @param prefix where Verbena is on the other hosts
 * @param inputRank as in {@link JobPlan}
 * @param timeoutSeconds 0 for none
 * @param flags those of all app contexts
 */
public record JobRequest(
        List<App> apps,
        Settings settings,
        List<String> warnings,
        String prefix,
        int inputRank,
        int timeoutSeconds,
        FlagValues flags) {
    /**
     * One app context of the job.
     *
     * @param preloadBinary whether its code is to be sent to the hosts
     * @param preloadFiles as the user named them
     */
    public record App(AppPlacement placement, AppContext program, boolean preloadBinary, List<String> preloadFiles) {}
}
