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

    public static final Param<Integer> INITIAL_ERRHANDLER = Param.integer("mpi_initial_errhandler")
            .defaultValue("mpi_errors_are_fatal")
            .range(0, 2)
            .named("mpi_errors_are_fatal", 0)
            .named("mpi_errors_abort", 1)
            .named("mpi_errors_return", 2)
            .named("fatal", 0)
            .named("abort", 1)
            .named("return", 2)
            .level(3)
            .help("The error handler that COMM_WORLD, COMM_SELF and the communicator to a parent job start with.");

    public static final Param<Boolean> SESSIONS_AFTER_FINALIZE = Param.bool("mpi_sessions_after_finalize")
            .defaultValue(false)
            .level(3)
            .help("Keep each rank in the job from Finalize until it exits, so that it can open its first session"
                    + " after Finalize. A rank that has opened one before stays in any case.");

    public static final Param<List<String>> MEMORY_KINDS = Param.list("mpi_memory_alloc_kinds")
            .defaultValue("")
            .level(3)
            .help("Kinds of memory that the program will pass beside mpi and system, such as cuda:device. Those that"
                    + " are supported appear in the info key of the same name.");

    public static final Param<Integer> EVENT_QUEUE = Param.integer("mpi_event_queue_size")
            .defaultValue(4096)
            .range(1, Integer.MAX_VALUE)
            .level(6)
            .help("Most MPI_T events that wait for their callbacks. Further ones are dropped, and counted.");

    /** Called by {@link java.util.ServiceLoader}. */
    public InstanceDeclarations() {}

    @Override
    public List<Param<?>> parameters() {
        return List.of(
                REPORT_TRANSPORTS,
                EXIT_GRACE,
                EXIT_WITHOUT_SYNC,
                INITIAL_ERRHANDLER,
                SESSIONS_AFTER_FINALIZE,
                MEMORY_KINDS,
                EVENT_QUEUE);
    }
}
