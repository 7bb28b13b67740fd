package io.verbena.launcher.cli;

import io.verbena.launcher.flag.Flag;
import io.verbena.launcher.placement.PlacementOptions;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The flags of one part of mpirun's command line. Those that concern the whole job may stand in any part. */
final class Options {
    @Nullable
    String count;
    /** For a spawned program, one of whose arguments may be a colon: how many words it has. */
    int programWords;

    final List<String> mca = new ArrayList<>();
    final List<String> tune = new ArrayList<>();
    final List<String> aggregate = new ArrayList<>();
    final List<String> exports = new ArrayList<>();

    @Nullable
    String appfile;

    @Nullable
    String directory;

    @Nullable
    String searchPath;

    @Nullable
    String prefix;

    boolean preloadProgram;
    final List<String> preloadFiles = new ArrayList<>();

    @Nullable
    String input;

    boolean tag;
    boolean timestamp;
    boolean merge;

    @Nullable
    String outputDirectory;

    @Nullable
    String timeout;

    boolean check;

    @Nullable
    String profile;

    @Nullable
    String debugRank;

    boolean reportTransports;
    final PlacementOptions placement = new PlacementOptions();
    boolean quiet;
    boolean verbose;
    boolean version;
    boolean help;

    /** The flags that fill in this object, in the order of the help. */
    List<Flag> flags() {
        List<Flag> flags = new ArrayList<>(List.of(
                Flag.value(
                        "-np --np -n --n -c",
                        "N",
                        value -> count = value,
                        "Run N ranks. The default is one for each slot."),
                Flag.value(
                        "--program-words",
                        "N",
                        value -> programWords = CommandLineReader.number("--program-words", value),
                        ""),
                new Flag(
                        "-mca --mca -gmca --gmca",
                        "NAME VALUE",
                        2,
                        mca::addAll,
                        "Set an MCA parameter for the job. ompi_info --all lists them."),
                Flag.value("-tune --tune", "FILE,...", tune::add, "Read parameters and exports from files."),
                Flag.value("-am --am", "FILE:...", aggregate::add, "Read parameters from aggregate files."),
                Flag.value("-x --x", "NAME[=VALUE]", exports::add, "Export a variable to the ranks."),
                Flag.value(
                        "-app --app",
                        "FILE",
                        value -> appfile = value,
                        "Read the parts of the job from a file, one on each line."),
                Flag.value(
                        "-wdir --wdir -wd --wd",
                        "DIR",
                        value -> directory = value,
                        "Start the ranks in this directory."),
                Flag.value(
                        "-path --path",
                        "DIR:...",
                        value -> searchPath = value,
                        "Look for the program here before the PATH."),
                Flag.value(
                        "-prefix --prefix",
                        "DIR",
                        value -> prefix = value,
                        "Where Verbena is on the other hosts, if not where it is here."),
                Flag.toggle(
                        "-s -preload-binary --preload-binary --preload-classes",
                        () -> preloadProgram = true,
                        "Send the program (its class path, jar or executable) to every host."),
                Flag.value(
                        "-preload-files --preload-files",
                        "FILE,...",
                        preloadFiles::add,
                        "Put these files in the working directory on every host while the job runs."),
                Flag.value(
                        "-stdin --stdin",
                        "RANK|all|none",
                        value -> input = value,
                        "Who reads standard input. The default is rank 0."),
                Flag.toggle("-tag-output --tag-output", () -> tag = true, "Start each line with [job,rank]<stream>:."),
                Flag.toggle(
                        "-timestamp-output --timestamp-output",
                        () -> timestamp = true,
                        "Start each line with the time."),
                Flag.toggle(
                        "-merge-stderr-to-stdout --merge-stderr-to-stdout",
                        () -> merge = true,
                        "Show the ranks' standard error on standard output."),
                Flag.value(
                        "-output-filename --output-filename",
                        "DIR[:nocopy,nojobid]",
                        value -> outputDirectory = value,
                        "Copy each rank's output to DIR/1/rank.N/stdout and stderr."),
                Flag.value(
                        "-timeout --timeout",
                        "SECONDS",
                        value -> timeout = value,
                        "After this long, show where each rank is and end the job, with status 110. SIGURG shows it at any time."),
                Flag.toggle(
                        "-check --check",
                        () -> check = true,
                        "Report ranks that disagree on a collective, and requests left at Finalize."),
                Flag.value(
                        "-profile --profile",
                        "FILE.html",
                        value -> profile = value,
                        "Write a page on the job's traffic and its time in MPI."),
                Flag.value(
                        "-debug-rank --debug-rank",
                        "RANK",
                        value -> debugRank = value,
                        "Have one rank wait for a debugger on its host's loopback."),
                Flag.toggle(
                        "-report-transports --report-transports",
                        () -> reportTransports = true,
                        "Have each rank show its host and transports.")));
        flags.addAll(placement.flags());
        flags.addAll(List.of(
                Flag.toggle("-allow-run-as-root --allow-run-as-root", () -> {}, "Accepted; root may always run jobs."),
                Flag.toggle("-q -quiet --quiet", () -> quiet = true, "Show no warnings."),
                Flag.toggle("-v -verbose --verbose", () -> verbose = true, "Show the commands that start daemons."),
                Flag.toggle(
                        "--make-cache",
                        () -> {},
                        "Given alone: make the caches with which jobs start sooner, and exit."),
                Flag.toggle("-V -version --version", () -> version = true, "Show the version."),
                Flag.toggle("-h -help --help", () -> help = true, "Show this help.")));
        return flags;
    }
}
