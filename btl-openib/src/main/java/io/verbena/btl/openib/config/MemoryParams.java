package io.verbena.btl.openib.config;

import io.verbena.mca.Param;
import java.util.List;

/** The parameters of registered memory. */
public final class MemoryParams {
    public static final Param<Integer> WANT_FORK_SUPPORT = Param.threeWay("btl_openib_want_fork_support")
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

    public static final List<Param<?>> OF_COMPONENT =
            List.of(WANT_FORK_SUPPORT, ALLOW_MAX_REGISTRATION, ABORT_NOT_ENOUGH);

    private MemoryParams() {}
}
