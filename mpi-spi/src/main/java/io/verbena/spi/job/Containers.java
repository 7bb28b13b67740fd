package io.verbena.spi.job;

import io.verbena.mca.Settings;
import io.verbena.platform.linux.Namespaces;
import io.verbena.platform.linux.SharedFile;
import io.verbena.platform.linux.SharedFileServer;
import io.verbena.platform.wireup.WireUp;
import java.util.Arrays;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/** What it takes to share memory on a host whose ranks are in containers of their own. All ranks of a job go the same way. */
@SuppressWarnings("exports") // Shared files are for our own components.
public final class Containers {
    private static final String ISOLATED = "isolated";
    private static final String OWN_NETWORK = "own_network";
    private static final String NO_DIRECTORY = "no_directory";
    private static final byte[] YES = {1};

    private final Settings settings;
    private final boolean isolated;
    private final boolean apart;
    private @Nullable SharedFileServer server;

    /** Call after the fence that follows {@link #announce}. */
    Containers(Settings settings, WireUp wireUp) {
        this.settings = settings;
        isolated = wireUp.raised(ISOLATED) != null;
        apart = isolated && wireUp.raised(OWN_NETWORK) != null && wireUp.raised(NO_DIRECTORY) != null;
    }

    static void announce(WireUp wireUp) {
        if (wireUp.size() > 1 && Namespaces.isIsolated()) {
            wireUp.raise(ISOLATED, YES);
            if (Namespaces.hasOwnNetwork()) {
                wireUp.raise(OWN_NETWORK, YES);
            }
            if (!SharedFileServer.canUseDirectory()) {
                wireUp.raise(NO_DIRECTORY, YES);
            }
        }
    }

    /** Whether the job has a rank in a container of its own. */
    public boolean areInUse() {
        return isolated;
    }

    /** Whether ranks of one host may be unable to share memory or loopback, and so need the network. */
    public boolean mayBeApart() {
        return apart;
    }

    /** Makes a file that the ranks of this host can attach to, if they {@link #canShare}. */
    public SharedFile createSharedFile() {
        return SharedFile.create(settings, server());
    }

    /** What a peer passes to {@link #canShare}. */
    public String reach() {
        SharedFileServer serving = server();
        return serving == null ? Namespaces.processes() : serving.reach();
    }

    /** Whether this process and another of this host can attach to each other's files. Both get the same answer. */
    public boolean canShare(String theirReach) {
        return !Collections.disjoint(Arrays.asList(reach().split(" ", -1)), Arrays.asList(theirReach.split(" ", -1)));
    }

    /** Stops handing out files. */
    public void close() {
        if (server != null) {
            server.close();
        }
    }

    private @Nullable SharedFileServer server() {
        if (isolated && server == null) {
            server = new SharedFileServer();
        }
        return server;
    }
}
