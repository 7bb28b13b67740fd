package io.verbena.launcher.cli;

import io.verbena.launcher.link.JobPlan;
import io.verbena.launcher.link.Program;
import io.verbena.launcher.placement.Part;
import io.verbena.mca.Settings;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The job that the user asks for.
 *
 * @param warnings what is amiss with the settings without being an error
 * @param prefix where Verbena is on the other hosts
 * @param inputRank as in {@link JobPlan}
 * @param timeoutSeconds 0 for none
 */
public record Request(
        List<App> apps,
        Settings settings,
        List<String> warnings,
        String prefix,
        int inputRank,
        int timeoutSeconds,
        Display display) {
    /**
     * One part of the job.
     *
     * @param shipped whether its code is to be sent to the hosts
     * @param preloadFiles as the user named them
     */
    public record App(Part placement, Program program, boolean shipped, List<String> preloadFiles) {}

    /**
     * How output is shown.
     *
     * @param files the value of {@code --output-filename}, or null
     */
    public record Display(
            boolean tag,
            boolean timestamp,
            boolean merge,
            boolean quiet,
            @Nullable String files) {}
}
