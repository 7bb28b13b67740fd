package io.verbena.launcher.cli;

import io.verbena.launcher.placement.PlacementOptions;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags of one part of mpirun's command line. Those that concern the whole job may stand in any part. */
@Command(
        name = "mpirun",
        sortOptions = false,
        usageHelpWidth = 110,
        separator = " ",
        customSynopsis = "mpirun [OPTIONS] PROGRAM [ARGUMENTS] [ : [OPTIONS] PROGRAM [ARGUMENTS] ]...",
        description = {
            "",
            "Starts an MPI job. PROGRAM is one of:",
            "  java [JVM OPTIONS] -cp PATH CLASS   a JDK 25, with the library added",
            "  [JVM OPTIONS] FILE.java             compiled once, then run",
            "  [JVM OPTIONS] FILE.jar",
            "  any other command",
            ""
        },
        footer = {"", "Example: mpirun -np 4 -Xmx1g examples/Heat.java"})
final class Options {
    @Option(
            names = {"-np", "--np", "-n", "--n", "-c"},
            paramLabel = "N",
            description = "Run N ranks. The default is one for each slot.")
    @Nullable
    String count;

    /** For a spawned program, one of whose arguments may be a colon: how many words it has. */
    @Option(names = "--program-words", hidden = true)
    int programWords;

    @Option(
            names = {"-mca", "--mca", "-gmca", "--gmca"},
            arity = "2",
            paramLabel = "NAME VALUE",
            hideParamSyntax = true,
            description = "Set an MCA parameter for the job. ompi_info --all lists them.")
    List<String> mca = new ArrayList<>();

    @Option(
            names = {"-tune", "--tune"},
            paramLabel = "FILE,...",
            description = "Read parameters and exports from files.")
    List<String> tune = new ArrayList<>();

    @Option(
            names = {"-am", "--am"},
            paramLabel = "FILE:...",
            description = "Read parameters from aggregate files.")
    List<String> aggregate = new ArrayList<>();

    @Option(
            names = {"-x", "--x"},
            paramLabel = "NAME[=VALUE]",
            description = "Export a variable to the ranks.")
    List<String> exports = new ArrayList<>();

    @Option(
            names = {"-app", "--app"},
            paramLabel = "FILE",
            description = "Read the parts of the job from a file, one on each line.")
    @Nullable
    String appfile;

    @Option(
            names = {"-wdir", "--wdir", "-wd", "--wd"},
            paramLabel = "DIR",
            description = "Start the ranks in this directory.")
    @Nullable
    String directory;

    @Option(
            names = {"-path", "--path"},
            paramLabel = "DIR:...",
            description = "Look for the program here before the PATH.")
    @Nullable
    String searchPath;

    @Option(
            names = {"-prefix", "--prefix"},
            paramLabel = "DIR",
            description = "Where Verbena is on the other hosts, if not where it is here.")
    @Nullable
    String prefix;

    @Option(
            names = {"-s", "-preload-binary", "--preload-binary", "--preload-classes"},
            description = "Send the program (its class path, jar or executable) to every host.")
    boolean preloadProgram;

    @Option(
            names = {"-preload-files", "--preload-files"},
            paramLabel = "FILE,...",
            description = "Put these files in the working directory on every host while the job runs.")
    List<String> preloadFiles = new ArrayList<>();

    @Option(
            names = {"-stdin", "--stdin"},
            paramLabel = "RANK|all|none",
            description = "Who reads standard input. The default is rank 0.")
    @Nullable
    String input;

    @Option(
            names = {"-tag-output", "--tag-output"},
            description = "Start each line with [job,rank]<stream>:.")
    boolean tag;

    @Option(
            names = {"-timestamp-output", "--timestamp-output"},
            description = "Start each line with the time.")
    boolean timestamp;

    @Option(
            names = {"-merge-stderr-to-stdout", "--merge-stderr-to-stdout"},
            description = "Show the ranks' standard error on standard output.")
    boolean merge;

    @Option(
            names = {"-output-filename", "--output-filename"},
            paramLabel = "DIR[:nocopy,nojobid]",
            description = "Copy each rank's output to DIR/1/rank.N/stdout and stderr.")
    @Nullable
    String outputDirectory;

    @Option(
            names = {"-timeout", "--timeout"},
            paramLabel = "SECONDS",
            description =
                    "After this long, show where each rank is and end the job, with status 110. SIGURG shows it at any time.")
    @Nullable
    String timeout;

    @Option(
            names = {"-check", "--check"},
            description = "Report ranks that disagree on a collective, and requests left at Finalize.")
    boolean check;

    @Option(
            names = {"-profile", "--profile"},
            paramLabel = "FILE.html",
            description = "Write a page on the job's traffic and its time in MPI.")
    @Nullable
    String profile;

    @Option(
            names = {"-debug-rank", "--debug-rank"},
            paramLabel = "RANK",
            description = "Have one rank wait for a debugger on its host's loopback.")
    @Nullable
    String debugRank;

    @Option(
            names = {"-report-transports", "--report-transports"},
            description = "Have each rank show its host and transports.")
    boolean reportTransports;

    @Mixin
    PlacementOptions placement = new PlacementOptions();

    @Option(
            names = {"-allow-run-as-root", "--allow-run-as-root"},
            description = "Accepted; root may always run jobs.")
    boolean allowRoot;

    @Option(
            names = {"-q", "-quiet", "--quiet"},
            description = "Show no warnings.")
    boolean quiet;

    @Option(
            names = {"-v", "-verbose", "--verbose"},
            description = "Show the commands that start daemons.")
    boolean verbose;

    @Option(
            names = "--make-cache",
            description = "Given alone: make the caches with which jobs start sooner, and exit.")
    boolean makeCache;

    @Option(
            names = {"-V", "-version", "--version"},
            description = "Show the version.")
    boolean version;

    @Option(
            names = {"-h", "-help", "--help"},
            description = "Show this help.")
    boolean help;
}
