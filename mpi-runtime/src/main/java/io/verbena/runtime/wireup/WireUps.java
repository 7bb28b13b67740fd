package io.verbena.runtime.wireup;

import io.verbena.mca.Settings;
import io.verbena.platform.wireup.WireUp;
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
            return ofDaemon(SocketLink.connect(socket), environment);
        }
        return DirectLaunch.connect(settings, environment);
    }

    /** Whether this process is one of a job's ranks, even if its launcher offers no way to reach the others. */
    public static boolean hasLauncher() {
        return System.getenv("VERBENA_PMI_SOCKET") != null || DirectLaunch.hasLauncher(System.getenv());
    }

    /** Joins a job of mpirun over a link to the daemon that has given this environment. */
    public static WireUp ofDaemon(PmiLink link, Map<String, String> environment) {
        return PmiClient.ofDaemon(link, Objects.requireNonNull(environment.get("VERBENA_PMI_ID"), "VERBENA_PMI_ID"));
    }
}
