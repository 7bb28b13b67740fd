package io.verbena.btl.openib.config;

import io.verbena.mca.Setting;
import io.verbena.mca.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The parameters of Open MPI's openib that have nothing to act on here, and why. */
public final class IdleParams {
    private static final String PREFIX = "btl_openib_";

    /** The starts of names after the prefix, then the reason. Switching one off earns no notice: it is off. */
    private static final String TABLE = """
            verbose memory_registration_verbose | btl_base_verbose and rcache_grdma_print_stats say what openib does
            warn_no_ | every device has defaults
            enable_apm_over_ports failover_enabled | traffic always moves to another port when one fails
            poll_cq_batch cq_poll_ratio eager_rdma_poll_ratio hp_cq_poll_per_progress | every queue and ring is polled in turn
            use_async_event_thread | the thread that polls also takes the device's events
            mpool rcache reg_mru_len | there is one registration cache, which mpool_rdma_rcache_size_limit bounds
            memalign buffer_alignment | buffers start on cache lines, and the JVM allocates the application's
            psn ib_psn | each job draws its first packet number
            connect_udcm_ connect_rdmacm_ | btl_openib_cpc_include and btl_openib_connect_timeout_ms govern connecting
            rd_ use_srq | btl_openib_receive_queues gives the kinds and sizes of the queues
            cuda_ want_cuda_gdr have_cuda_gdr have_driver_gdr | a GPU's memory is copied through the host's
            have_fork_support | btl_openib_want_fork_support asks for it
            rndv_eager_limit | a long message's first fragment carries no data
            latency priority | btl_openib_exclusivity and btl_openib_bandwidth rank the modules
            atomic_flags get_ put_ | btl_openib_flags and btl_openib_max_hw_msg_size govern transfers
            """;

    private static final Set<String> OFF = Set.of("", "0", "f", "n", "false", "no", "disabled");

    private IdleParams() {}

    /** A line for each that is set. */
    public static List<String> notices(Settings settings) {
        List<String> notices = new ArrayList<>();
        for (Setting setting : settings.winners()) {
            String name = setting.name().toLowerCase(Locale.ROOT);
            if (name.startsWith(PREFIX) && !OFF.contains(setting.text().toLowerCase(Locale.ROOT))) {
                String reason = reason(name.substring(PREFIX.length()));
                if (reason != null) {
                    notices.add("The MCA parameter " + setting.name() + " has no effect: " + reason + ".");
                }
            }
        }
        return notices;
    }

    private static @Nullable String reason(String name) {
        for (String row : TABLE.strip().split("\n", -1)) {
            int bar = row.indexOf(" | ");
            for (String start : row.substring(0, bar).split(" ", -1)) {
                if (name.startsWith(start)) {
                    return row.substring(bar + " | ".length());
                }
            }
        }
        return null;
    }
}
