package io.verbena.coll.ucc;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.verbena.mca.VerbenaException;
import io.verbena.platform.linux.Libc;
import io.verbena.platform.linux.NativeLibrary;
import io.verbena.spi.job.ProcessContext;
import io.verbena.spi.ucx.UcxEnvironment;
import io.verbena.spi.ucx.UcxNetDevices;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives the UCX context that UCC is going to make the same bounds as that of pml ucx. */
final class UccNetwork {
    /** UCC's UCX reads {@code UCC_UCX_NAME} before {@code UCX_NAME}, and so leaves pml ucx alone. */
    private static final String PREFIX = "UCC";

    private static final String SERVICE_PREFIX = "UCC_SERVICE";
    private static final int UCP_MAJOR = 1;
    private static final int UCP_MINOR = 10;

    private UccNetwork() {}

    /** Call once UCC has loaded its transports, and with them the libucp that it wants. */
    static void confine(ProcessContext process) {
        set("TLS", UcxEnvironment.transports(), false);
        set("NET_DEVICES", UcxNetDevices.narrowed(process, resources()), true);
    }

    private static void set(String name, @Nullable String value, boolean overwrite) {
        if (value != null) {
            Libc.setenv(PREFIX + "_UCX_" + name, value, overwrite);
            Libc.setenv(SERVICE_PREFIX + "_UCX_" + name, value, overwrite);
        }
    }

    /** A context opens no socket, and only it knows what UCX's variables and files come to. */
    private static List<String> resources() {
        NativeLibrary ucp = openUcp();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment handle = arena.allocate(JAVA_LONG);
            check(ucp, ucp.call("ucp_config_read", PREFIX, 0, handle));
            long config = handle.get(JAVA_LONG, 0);
            MemorySegment parameters = arena.allocate(UccAbi.STRUCTURE_ROOM, Long.BYTES);
            parameters.set(JAVA_LONG, UccAbi.UCP_PARAMS__FIELD_MASK, UccAbi.UCP_PARAM_FIELD_FEATURES);
            parameters.set(JAVA_LONG, UccAbi.UCP_PARAMS__FEATURES, UccAbi.UCP_FEATURE_TAG);
            long status = ucp.call("ucp_init_version", UCP_MAJOR, UCP_MINOR, parameters, config, handle);
            ucp.call("ucp_config_release", config);
            check(ucp, status);
            long context = handle.get(JAVA_LONG, 0);
            List<String> resources = UcxNetDevices.resourcesOf(ucp, context);
            ucp.call("ucp_cleanup", context);
            return resources;
        }
    }

    private static NativeLibrary openUcp() {
        try {
            return NativeLibrary.open("libucp.so.0");
        } catch (IllegalArgumentException e) {
            throw new VerbenaException(
                    "UCC needs UCX's libucp.so.0, which cannot be loaded.",
                    "Install UCX, and put its lib folder in LD_LIBRARY_PATH.",
                    e);
        }
    }

    private static void check(NativeLibrary ucp, long status) {
        if ((byte) status != 0) {
            throw new VerbenaException(
                    "UCX cannot start for UCC: " + ucp.string("ucs_status_string", (byte) status) + ".",
                    "Check UCX_TLS and UCX_NET_DEVICES against ucx_info -d.");
        }
    }
}
