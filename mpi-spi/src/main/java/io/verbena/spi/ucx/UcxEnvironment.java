package io.verbena.spi.ucx;

import io.verbena.platform.linux.Libc;
import io.verbena.platform.linux.Namespaces;
import io.verbena.platform.topology.RdmaDevices;
import java.nio.file.Files;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The settings with which UCX leaves the JVM whole. */
public final class UcxEnvironment {
    private static final Map<String, String> DEFAULTS = Map.of(
            // SIGHUP is the application's.
            "UCX_DEBUG_SIGNO", "0",
            // No patching of mmap under a running JVM. UCX then keeps no registration, so none can go stale.
            "UCX_MEM_EVENTS", "no",
            "UCX_MEMTYPE_CACHE", "no",
            // Otherwise watching for dead peers would rule shared memory out.
            "UCX_MM_ERROR_HANDLING", "yes",
            "UCX_LOG_FILE", "stderr",
            // Not every version and transport reads all of these.
            "UCX_WARN_UNUSED_ENV_VARS", "no");

    private UcxEnvironment() {}

    /** Call before any library that needs UCX is loaded. */
    public static void prepare() {
        // The JVM finds null pointers and stack overflows by SIGSEGV, so this one is not the user's to set.
        Libc.setenv("UCX_ERROR_SIGNALS", "", true);
        DEFAULTS.forEach((name, value) -> Libc.setenv(name, value, false));
        if (hostHasSoftRoce()) {
            // UCX's check of a datagram's destination drops Soft-RoCE's, and no connection would ever come up.
            Libc.setenv("UCX_UD_ETH_DGID_CHECK", "no", false);
        }
    }

    /** The value of UCX's {@code TLS} that this process needs, or null to leave it. */
    public static @Nullable String transports() {
        // These two reach a peer through its process, which a container of its own forbids. System V's memory is left.
        return Namespaces.isIsolated() && System.getenv("UCX_TLS") == null ? "^posix,cma" : null;
    }

    /** Only the rxe driver names a device's network interface in a file called {@code parent}. */
    private static boolean hostHasSoftRoce() {
        for (String device : RdmaDevices.names()) {
            if (Files.exists(RdmaDevices.directory(device).resolve("parent"))) {
                return true;
            }
        }
        return false;
    }
}
