package io.verbena.launcher.daemon;

import io.verbena.platform.linux.LocalHost;
import java.io.IOException;
import java.nio.channels.ByteChannel;
import java.util.function.Consumer;

/** Starts the processes of a daemon. A simulation puts threads in their place. */
public interface Spawner {
    Process start(ProcessBuilder builder) throws IOException;

    /** Where they run. */
    default String machine() {
        return LocalHost.identity();
    }

    /** Is given what serves PMI on a channel. Real processes use the socket, of which one process could not hold enough for a simulation. */
    default void takePmiServer(Consumer<ByteChannel> server) {}
}
