package io.verbena.runtime.wireup;

import io.verbena.mca.Settings;
import io.verbena.spi.job.WireUp;
import java.util.Map;
import java.util.Objects;

/** Finds out who started this process. */
public final class WireUps {
    private WireUps() {}

    /** Connects to the launcher that the environment names. With none, the process is a job of its own. */
    public static WireUp connect(Settings settings) {
        return connect(settings, System.getenv());
    }

    /** The same for an environment other than this process's, as a simulated rank has. */
    public static WireUp connect(Settings settings, Map<String, String> environment) {
        String socket = environment.get("VERBENA_PMI_SOCKET");
        if (socket != null) {
            return PmiClient.ofDaemon(
                    SocketLink.connect(socket),
                    Objects.requireNonNull(environment.get("VERBENA_PMI_ID"), "VERBENA_PMI_ID"));
        }
        return DirectLaunch.connect(settings, environment);
    }

    /**
     * Whether the launcher lets the other ranks run on when one exits without Finalize. Slurm's PMI-2 plugin does, and is
     * told from Hydra by {@code PMI_JOBID}.
     */
    public static boolean launcherOverlooksExits() {
        return System.getenv("VERBENA_PMI_SOCKET") == null
                && System.getenv("PMI_FD") != null
                && System.getenv("PMI_JOBID") != null;
    }
}
