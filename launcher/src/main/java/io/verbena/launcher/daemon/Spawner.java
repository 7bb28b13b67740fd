package io.verbena.launcher.daemon;

import io.verbena.platform.linux.LocalHost;
import java.io.IOException;

/** Starts the processes of a daemon. A simulation puts threads in their place. */
public interface Spawner {
    Process start(ProcessBuilder builder) throws IOException;

    /** Where they run. */
    default String machine() {
        return LocalHost.identity();
    }
}
