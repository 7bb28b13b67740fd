package io.verbena.runtime.instance;

import io.verbena.mca.Declarations;
import io.verbena.mca.Param;
import java.util.List;

/** Declares the parameters of start-up and shutdown. */
public final class InstanceDeclarations implements Declarations {
    static final Param<Boolean> REPORT_TRANSPORTS = Param.bool("mpi_report_transports")
            .defaultValue("false")
            .level(2)
            .help("Have each rank print, during Init, its host and the transports that it opened.");

    static final Param<Integer> EXIT_GRACE = Param.integer("mpi_exit_grace_ms")
            .defaultValue(3000)
            .range(-1, Integer.MAX_VALUE)
            .level(6)
            .help("Under srun, how long a rank that is exiting waits for a shutdown hook to call Finalize,"
                    + " before it ends the job. With -1 the job goes on when a rank exits or is killed.");

    public static final Param<Boolean> EXIT_WITHOUT_SYNC = Param.bool("orte_allowed_exit_without_sync")
            .defaultValue(false)
            .synonym("prte_allowed_exit_without_sync")
            .level(3)
            .help(
                    "Let a rank exit without calling Finalize. It then waits for the others as if it had, so that no message is lost.");

    /** Called by {@link java.util.ServiceLoader}. */
    public InstanceDeclarations() {}

    @Override
    public List<Param<?>> parameters() {
        return List.of(REPORT_TRANSPORTS, EXIT_GRACE, EXIT_WITHOUT_SYNC);
    }
}
