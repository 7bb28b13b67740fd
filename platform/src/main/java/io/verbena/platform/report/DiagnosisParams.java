package io.verbena.platform.report;

import io.verbena.mca.Declarations;
import io.verbena.mca.Param;
import java.util.List;

/** Declares the parameters of finding out what is wrong with a job. */
public final class DiagnosisParams implements Declarations {
    public static final Param<Boolean> CHECK = Param.bool("mpi_check")
            .defaultValue(false)
            .level(2)
            .help("End the job if ranks disagree on a collective call, and warn of requests and messages that are left"
                    + " at Finalize. Set by --check.");
    public static final Param<Boolean> FAULT_TOLERANT = Param.bool("mpi_ft_enable")
            .level(3)
            .help(
                    "Let the job outlive its ranks, as mpirun's --with-ft ulfm does. The calls that need a lost rank fail.");
    public static final Param<String> PROFILE = Param.string("mpi_profile")
            .defaultValue("")
            .level(2)
            .help("The HTML file in which mpirun draws the job's traffic and its time in MPI. Set by --profile.");
    public static final Param<Integer> DEBUG_RANK = Param.integer("mpi_debug_rank")
            .defaultValue(-1)
            .range(-1, Integer.MAX_VALUE)
            .level(2)
            .help("The rank whose JVM waits for a debugger, or -1 for none. Set by --debug-rank.");
    public static final Param<Integer> DEBUG_PORT = Param.integer("mpi_debug_port")
            .defaultValue(5005)
            .range(1, 65535)
            .level(3)
            .help("The loopback port on which the rank named by mpi_debug_rank waits.");
    public static final Param<Integer> PATIENCE = Param.integer("mpi_inquiry_timeout")
            .defaultValue(5)
            .range(1, 3600)
            .level(5)
            .help("Seconds that mpirun waits for ranks to say where they are, at --timeout or on SIGURG.");
    public static final Param<Integer> DEADLOCK_DELAY = Param.integer("mpi_deadlock_delay_ms")
            .defaultValue(3000)
            .range(-1, Integer.MAX_VALUE)
            .level(4)
            .help("How long every rank must wait with nothing moving before the job is examined for a deadlock. With -1"
                    + " a job that hangs is left alone.");

    /** Called by {@link java.util.ServiceLoader}. */
    public DiagnosisParams() {}

    @Override
    public List<Param<?>> parameters() {
        return List.of(CHECK, FAULT_TOLERANT, PROFILE, DEBUG_RANK, DEBUG_PORT, PATIENCE, DEADLOCK_DELAY);
    }
}
