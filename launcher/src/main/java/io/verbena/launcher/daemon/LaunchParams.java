package io.verbena.launcher.daemon;

import io.verbena.launcher.program.Api;
import io.verbena.mca.Declarations;
import io.verbena.mca.Log;
import io.verbena.mca.Param;
import java.util.List;

/** The parameters of mpirun and its daemons. */
public final class LaunchParams implements Declarations {
    public static final Param<String> AGENT = Param.string("plm_rsh_agent")
            .defaultValue("ssh : rsh")
            .synonym("orte_rsh_agent")
            .synonym("pls_rsh_agent")
            .synonym("plm_ssh_agent")
            .level(2)
            .help("The remote shell that starts daemons, with any arguments. Of several, separated by \" : \", the"
                    + " first that exists is used.");
    static final Param<String> AGENT_ARGUMENTS = Param.string("plm_rsh_args")
            .synonym("plm_ssh_args")
            .level(2)
            .help("More arguments for the remote shell, quoted as in a shell.");
    static final Param<String> SRUN_ARGUMENTS = Param.string("plm_slurm_args")
            .level(3)
            .help("More arguments for the srun that starts a daemon in a Slurm allocation.");
    public static final Param<String> STARTER = Param.string("plm")
            .level(3)
            .help(
                    "How daemons start: rsh (also ssh), slurm, tm (PBS), lsf or sge, or any but those after ^. If empty: by the scheduler's command in an allocation, else by the remote shell.");
    public static final Param<Boolean> NO_QRSH = Param.bool("plm_rsh_disable_qrsh")
            .synonym("plm_ssh_disable_qrsh")
            .level(3)
            .help("Under Grid Engine, start daemons by the remote shell, and not by qrsh.");
    static final Param<String> TICKET_DIRECTORY = Param.string("plm_base_ticket_dir")
            .level(3)
            .help(
                    "Under PBS and LSF, a directory that all hosts see, where a daemon finds how to call back. If empty: the home directory.");
    public static final Param<Boolean> NO_TREE = Param.bool("plm_rsh_no_tree_spawn")
            .synonym("plm_ssh_no_tree_spawn")
            .level(3)
            .help("Start every daemon from mpirun's host. Set it if the other hosts cannot log in to one another.");
    public static final Param<Integer> RADIX = Param.integer("routed_radix")
            .defaultValue(8)
            .range(1, 65_536)
            .level(5)
            .help("Most daemons that mpirun, or one daemon, starts and talks to. Larger jobs form a tree.");
    static final Param<Integer> FULL_MODEX_LIMIT = Param.integer("pmix_base_full_modex_limit")
            .defaultValue(256)
            .range(0, Integer.MAX_VALUE)
            .level(6)
            .help(
                    "In a job of up to this many ranks, Init brings every rank's addresses to every host. In a larger one a host fetches those that it needs.");
    static final Param<Integer> START_TIMEOUT = Param.integer("orte_startup_timeout")
            .defaultValue(60)
            .range(0, 86_400)
            .level(3)
            .help(
                    "Seconds that a daemon may take to answer after its remote shell or srun was started; 0 is for ever.");
    static final Param<Integer> CONNECT_TIMEOUT = Param.integer("plm_rsh_connect_timeout")
            .defaultValue(10)
            .range(0, 86_400)
            .level(3)
            .help("Seconds that ssh may take to reach a host; 0 leaves it to ssh's own configuration.");
    static final Param<Integer> SILENCE_TIMEOUT = Param.integer("plm_base_heartbeat_timeout")
            .defaultValue(20)
            .range(0, 86_400)
            .level(3)
            .help(
                    "Seconds of silence after which a host counts as cut off, and the job ends on both sides; 0 is never. Where a scheduler has started the daemons, it only earns a warning."
                            + " Daemons do the beating, so a rank may pause for any time.");
    static final Param<Integer> KILL_DELAY = Param.integer("odls_base_sigkill_timeout")
            .defaultValue(1)
            .range(0, 3600)
            .level(4)
            .help("Seconds between the SIGTERM and the SIGKILL that end a rank. Raise it for slow shutdown hooks.");
    static final Param<String> TEMPORARY_DIRECTORY = Param.string("orte_tmpdir_base")
            .synonym("prte_tmpdir_base")
            .level(3)
            .help("Where each host keeps the job's session directory. If empty: in TMPDIR, /tmp or /dev/shm, whichever"
                    + " first will do.");
    public static final Param<List<String>> FORWARDED_SIGNALS = Param.list("ess_base_forward_signals")
            .synonym("ess_hnp_forward_signals")
            .defaultValue("TSTP,CONT,USR1,USR2,ABRT,ALRM")
            .level(4)
            .help("The signals that mpirun passes on to every rank, or none.");
    public static final Param<Boolean> FOLD_WARNINGS = Param.bool("orte_base_help_aggregate")
            .defaultValue(true)
            .level(3)
            .help("Show a warning once, however many ranks give it.");
    static final Param<Boolean> ABORT_ON_NON_ZERO = Param.bool("orte_abort_on_non_zero_status")
            .defaultValue(true)
            .synonym("prte_abort_on_non_zero_status")
            .synonym("state_base_error_non_zero_exit")
            .level(3)
            .help(
                    "End the job when a rank exits with a status other than 0. If false, one that does so outside MPI only"
                            + " earns a warning.");

    static final Param<String> EXEC_AGENT = Param.string("orte_fork_agent")
            .synonym("odls_base_exec_agent")
            .level(4)
            .help("A command, with any arguments, that is put before each rank's.");

    static final Param<Integer> VERBOSITY = Log.verbosity("plm");

    /** For the service loader. */
    public LaunchParams() {}

    @Override
    public List<Param<?>> parameters() {
        return List.of(
                AGENT,
                AGENT_ARGUMENTS,
                SRUN_ARGUMENTS,
                STARTER,
                NO_QRSH,
                TICKET_DIRECTORY,
                NO_TREE,
                RADIX,
                FULL_MODEX_LIMIT,
                START_TIMEOUT,
                CONNECT_TIMEOUT,
                SILENCE_TIMEOUT,
                KILL_DELAY,
                TEMPORARY_DIRECTORY,
                FORWARDED_SIGNALS,
                FOLD_WARNINGS,
                ABORT_ON_NON_ZERO,
                EXEC_AGENT,
                Api.CHOICE,
                VERBOSITY);
    }
}
