package io.verbena.spi.rcache;

import io.verbena.mca.Declarations;
import io.verbena.mca.Param;
import io.verbena.mca.Settings;
import java.util.List;

/** The parameters of the registration cache. */
public final class RcacheParams implements Declarations {
    public static final Param<Integer> LEAVE_PINNED = Param.threeWay("mpi_leave_pinned")
            .level(4)
            .help(
                    "Keep buffers registered after a transfer, and write whole messages by RDMA. Pays when buffers are reused."
                            + " auto is on, unless mpi_leave_pinned_pipeline is, or UCX has no RDMA device.");
    public static final Param<Boolean> LEAVE_PINNED_PIPELINE = Param.bool("mpi_leave_pinned_pipeline")
            .level(4)
            .help("Move long messages through the RDMA pipeline, and keep its pieces registered.");
    public static final Param<Long> CACHE_LIMIT = Param.size("mpool_rdma_rcache_size_limit")
            .synonym("rcache_grdma_size_limit")
            .level(4)
            .help(
                    "Most bytes of buffers that stay registered, after which the least recently used go; 0 leaves only the host's limits.");
    public static final Param<Boolean> PRINT_STATS = Param.bool("rcache_grdma_print_stats")
            .synonym("mpool_grdma_print_stats")
            .synonym("mpool_rdma_print_stats")
            .level(5)
            .help("Print the registration cache's hits, misses and evictions at the end of each rank.");

    /** Called by {@link java.util.ServiceLoader}. */
    public RcacheParams() {}

    @Override
    public List<Param<?>> parameters() {
        return List.of(LEAVE_PINNED, LEAVE_PINNED_PIPELINE, CACHE_LIMIT, PRINT_STATS);
    }

    /** Whether whole messages are registered and kept. */
    public static boolean leavesPinned(Settings settings) {
        int wish = settings.get(LEAVE_PINNED);
        return wish > 0 || (wish < 0 && !settings.get(LEAVE_PINNED_PIPELINE));
    }

    /** Whether anything stays registered after its transfer. */
    public static boolean caches(Settings settings) {
        return leavesPinned(settings) || settings.get(LEAVE_PINNED_PIPELINE);
    }
}
