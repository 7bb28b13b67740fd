package io.verbena.launcher.flag;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * mpirun's flags, in the order of the help. picocli's annotations would serve, but its class files are too old for the
 * AOT cache, and loading them would be a quarter of a short job.
 */
public enum MpirunFlag {
    NP("np n c", "N", "Run N ranks. The default is one for each slot."),
    /** For a spawned program, one of whose arguments may be a colon: how many words it has. */
    PROGRAM_WORDS("program-words", "N", ""),
    MCA("mca gmca", "NAME VALUE", "Set an MCA parameter for the job. ompi_info --all lists them."),
    TUNE("tune", "FILE,...", "Read parameters and exports from files."),
    AM("am", "FILE:...", "Read parameters from aggregate files."),
    EXPORT("x", "NAME[=VALUE]", "Export a variable to the ranks."),
    FWD_ENVIRONMENT("forward-environment", "", ""),
    UNSET_ENV("unset-env", "NAME", "Keep a variable from the ranks."),
    PREPEND_ENV(
            "prepend-env", "NAME[:] VALUE", "Put a value first in a list that the ranks' hosts have in a variable."),
    APPEND_ENV("append-env", "NAME[:] VALUE", "Put a value last in such a list."),
    API("api", "openmpi|mpj", "The program's API, if mpirun cannot find that out from its code."),
    APP("app", "FILE", "Read the job's app contexts from a file, one on each line."),
    WDIR("wdir wd", "DIR", "Start the ranks in this directory."),
    SET_CWD_TO_SESSION_DIR("set-cwd-to-session-dir", "", "Start the ranks in a directory that goes when the job ends."),
    PATH("path", "DIR:...", "Look for the program here before the PATH."),
    PREFIX("prefix", "DIR", "Where Verbena is on the other hosts, if not where it is here."),
    PRELOAD_BINARY("preload-binary preload-classes s", "", "Send the class path, jar or executable to every host."),
    PRELOAD_FILES("preload-files", "FILE,...", "Put these in every host's working directory while the job runs."),
    STDIN("stdin", "RANK|all|none", "Who reads standard input. The default is rank 0."),
    TAG_OUTPUT("tag-output", "", "Start each line with [job,rank]<stream>:."),
    TIMESTAMP_OUTPUT("timestamp-output", "", "Start each line with the time."),
    MERGE_STDERR("merge-stderr-to-stdout", "", "Show the ranks' standard error on standard output."),
    OUTPUT_FILENAME("output-filename", "DIR[:nocopy,nojobid]", "Copy output to DIR/1/rank.N/stdout and stderr."),
    OUTPUT_STEM("output-stem", "FILE", ""),
    OUTPUT_NOCOPY("output-nocopy", "", ""),
    OUTPUT_RAW("output-raw", "", ""),
    XML("xml", "", "Show each line as an XML element."),
    XML_FILE("xml-file", "FILE", "Write such elements to a file."),
    REPORT_PID("report-pid", "-|+|FILE", "Write mpirun's process id to standard output, standard error or a file."),
    TIMEOUT(
            "timeout",
            "SECONDS",
            "After this long, show where each rank is and end the job, with status 110. SIGURG shows it at any time."),
    CHECK("check", "", "Report ranks that disagree on a collective, and requests left at Finalize."),
    WITH_FT("with-ft", "ulfm|no", "Let the job outlive its ranks, whose loss the program then handles."),
    PROFILE("profile", "FILE.html", "Write a page on the job's traffic and its time in MPI."),
    DEBUG_RANK("debug-rank", "RANK", "Have one rank wait for a debugger on its host's loopback."),
    REPORT_TRANSPORTS("report-transports", "", "Have each rank show its host and transports."),
    HOST("host H", "HOST[:SLOTS],...", "Run on these hosts. Each mention is one slot, :N is N, and :* one a core."),
    HOSTFILE("hostfile machinefile", "FILE", "Run on this file's hosts: [user@]host [slots=N] [max_slots=M] [port=P]."),
    DEFAULT_HOSTFILE("default-hostfile", "FILE", "The hostfile for app contexts that name none."),
    RANKFILE("rankfile rf", "FILE", "Place each rank as this file says: rank N=host slot=[socket:]cores."),
    NPERNODE("npernode N", "N", "Run N ranks on each host."),
    PERNODE("pernode", "", "Run one rank on each host."),
    NPERSOCKET("npersocket", "N", "Run N ranks on each socket."),
    MAP_BY(
            "map-by mapby",
            "POLICY",
            "slot, node, seq, a hardware object, ppr:N:OBJECT, pe-list=CPUS or rankfile:file=FILE; then :PE=n, :SPAN,"
                    + " :OVERSUBSCRIBE, :NOOVERSUBSCRIBE, :NOLOCAL or :HWTCPUS. The objects are hwthread, core, l1cache to"
                    + " l3cache, numa, socket and board."),
    CPUS_PER_RANK("cpus-per-rank cpus-per-proc", "N", "The same as :PE=N in --map-by."),
    RANK_BY(
            "rank-by rankby",
            "POLICY",
            "Number the placed ranks by slot, node, fill or span, or by an object with :span or :fill."),
    BIND_TO(
            "bind-to bindto",
            "POLICY",
            "none (the default), a hardware object or cpu-list; then :overload-allowed, :if-supported or :ordered."),
    CPU_SET("cpu-set cpu-list", "LIST", "Confine the job to these logical CPUs of each host, such as 0-3,8."),
    USE_HWTHREAD_CPUS("use-hwthread-cpus", "", "Count hardware threads as CPUs, in place of cores."),
    OVERSUBSCRIBE("oversubscribe", "", "Allow more ranks than slots, up to max_slots."),
    NOOVERSUBSCRIBE("nooversubscribe", "", "Refuse more ranks than slots, even with no host list."),
    NOLOCAL("nolocal", "", "Run no rank on mpirun's own host."),
    REPORT_BINDINGS("report-bindings", "", "Show each rank's CPUs on standard error."),
    DISPLAY_MAP("display-map", "", "Show which rank runs where."),
    DISPLAY_ALLOCATION("display-allocation", "", "Show the job's hosts and slots."),
    DO_NOT_LAUNCH("do-not-launch", "", "Show which rank would run where, and start none."),
    ALLOW_RUN_AS_ROOT("allow-run-as-root", "", "Accepted; root may always run jobs."),
    QUIET("quiet q", "", "Show no warnings."),
    VERBOSE("verbose v", "", "Show the commands that start daemons."),
    MAKE_CACHE("make-cache", "", "Given alone: make the caches with which jobs start sooner, and exit."),
    VERSION("version V", "", "Show the version."),
    HELP("help h", "", "Show this help.");

    private static final Map<String, MpirunFlag> BY_SPELLING = new HashMap<>();

    static {
        for (MpirunFlag flag : values()) {
            for (String name : flag.names.split(" ", -1)) {
                BY_SPELLING.put("-" + name, flag);
                BY_SPELLING.put("--" + name, flag);
            }
        }
    }

    /** Each takes one dash or two. */
    private final String names;

    /** What the help calls its values, a word for each. */
    public final String label;

    /** Empty for a flag that the help leaves out. */
    public final String help;

    MpirunFlag(String names, String label, String help) {
        this.names = names;
        this.label = label;
        this.help = help;
    }

    public static @Nullable MpirunFlag spelled(String word) {
        return BY_SPELLING.get(word);
    }

    /** Its usual spellings, the main one first. */
    public List<String> spellings() {
        List<String> spellings = new ArrayList<>();
        for (String name : names.split(" ", -1)) {
            spellings.add((name.length() <= 2 ? "-" : "--") + name);
        }
        return spellings;
    }

    /** How many words it takes. */
    public int arity() {
        return label.isEmpty() ? 0 : label.split(" ", -1).length;
    }

    @Override
    public String toString() {
        return spellings().getFirst();
    }
}
