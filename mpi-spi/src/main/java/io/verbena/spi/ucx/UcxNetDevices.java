package io.verbena.spi.ucx;

import io.verbena.platform.linux.Libc;
import io.verbena.platform.linux.NativeLibrary;
import io.verbena.platform.net.InterfaceFilter;
import io.verbena.platform.net.LocalAddress;
import io.verbena.platform.wireup.LauncherService;
import io.verbena.spi.job.ProcessContext;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Keeps UCX's TCP transport, whose listeners check no secret, off the interfaces that the job has no use for. */
@SuppressWarnings("exports") // Only our own components see this package.
public final class UcxNetDevices {
    private static final String TCP = "tcp/";
    private static final String LOOPBACK = "lo";

    private UcxNetDevices() {}

    /** Whether a resource is on a verbs device, which alone have a port in their names. */
    public static boolean isRdma(String resource) {
        return !resource.startsWith(TCP) && resource.contains(":");
    }

    /** Each transport and device that a {@code ucp_context_h} may use, as {@code tcp/eth0}. */
    public static List<String> resourcesOf(NativeLibrary ucp, long context) {
        List<String> resources = new ArrayList<>();
        for (String line : Libc.printout(ucp, "ucp_context_print_info", context).split("\n", -1)) {
            if (line.contains(" resource ") && line.contains("/")) {
                resources.add(line.substring(line.lastIndexOf(' ') + 1));
            }
        }
        return resources;
    }

    /**
     * Returns the value of UCX's {@code NET_DEVICES} that leaves those out, or null if there are none.
     *
     * @param resources what UCX would use, as {@code tcp/eth0} or {@code rc_verbs/mlx5_0:1}
     */
    public static @Nullable String narrowed(ProcessContext process, List<String> resources) {
        Set<String> kept = new LinkedHashSet<>();
        Set<String> interfaces = new LinkedHashSet<>();
        for (String resource : resources) {
            String device = resource.substring(resource.indexOf('/') + 1);
            if (resource.startsWith(TCP) && !device.equals(LOOPBACK)) {
                interfaces.add(device);
            } else if (resource.startsWith(TCP) || isRdma(resource)) {
                kept.add(device);
            }
        }
        if (interfaces.isEmpty() || !interfaces.retainAll(allowed(process))) {
            return null;
        }
        kept.addAll(interfaces);
        return kept.isEmpty() ? LOOPBACK : String.join(",", kept);
    }

    private static Set<String> allowed(ProcessContext process) {
        Set<String> names = new HashSet<>();
        if (mayMeetOtherHosts(process)) {
            InterfaceFilter filter = InterfaceFilter.of(process.settings());
            filter.checkThisHost();
            for (LocalAddress own : filter.usable(LocalAddress.ofThisHost())) {
                names.add(own.interfaceName());
            }
        }
        return names;
    }

    /** UCX cannot add a device later, so hosts that the job could spawn on count, and so does naming the devices. */
    private static boolean mayMeetOtherHosts(ProcessContext process) {
        return process.hosts().spansMachines()
                || System.getenv("UCX_NET_DEVICES") != null
                || List.of(LauncherService.YES)
                        .equals(process.wireUp().ask(LauncherService.HAS_OTHER_HOSTS, List.of()));
    }
}
