package io.verbena.btl.openib.config;

import io.verbena.mca.Declarations;
import io.verbena.mca.Param;
import io.verbena.mca.Settings;
import java.util.List;

/** The parameters of registered memory. Those whose names do not start with btl_openib are declared as a service. */
public final class MemoryParams implements Declarations {
    public static final Param<Integer> LEAVE_PINNED = DataParams.threeWay("mpi_leave_pinned")
            .level(4)
            .help(
                    "Keep buffers registered after a transfer, and write whole messages by RDMA. Pays when buffers are reused."
                            + " auto is on, unless mpi_leave_pinned_pipeline is.");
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

    public static final Param<Integer> WANT_FORK_SUPPORT = DataParams.threeWay("btl_openib_want_fork_support")
            .synonym("opal_common_verbs_want_fork_support")
            .level(4)
            .help("Protect registered memory from fork(): negative tries, 0 skips, and positive requires it.");
    public static final Param<Boolean> ALLOW_MAX_REGISTRATION = Param.bool("btl_openib_allow_max_memory_registration")
            .level(6)
            .help(
                    "Assume that every device can register twice the host's memory, whatever mlx4's module parameters say.");
    public static final Param<Boolean> ABORT_NOT_ENOUGH = Param.bool("btl_openib_abort_not_enough_reg_mem")
            .level(6)
            .help(
                    "End the job, instead of warning, if a device can register less than three quarters of the host's memory.");

    /** Those that the component lists as its own. */
    public static final List<Param<?>> OF_COMPONENT =
            List.of(WANT_FORK_SUPPORT, ALLOW_MAX_REGISTRATION, ABORT_NOT_ENOUGH);

    /** Called by {@link java.util.ServiceLoader}. */
    public MemoryParams() {}

    @Override
    public List<Param<?>> parameters() {
        return List.of(LEAVE_PINNED, LEAVE_PINNED_PIPELINE, CACHE_LIMIT, PRINT_STATS);
    }

    /** Whether whole messages are registered and kept. */
    public static boolean leavesPinned(Settings settings) {
        int wish = settings.get(LEAVE_PINNED);
        return wish > 0 || (wish < 0 && !settings.get(LEAVE_PINNED_PIPELINE));
    }
}
