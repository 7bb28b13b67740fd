package io.verbena.launcher.daemon;

import java.io.IOException;

/** Starts the processes of a daemon. A simulation puts threads in their place. */
public interface Spawner {
    Process start(ProcessBuilder builder) throws IOException;
}
