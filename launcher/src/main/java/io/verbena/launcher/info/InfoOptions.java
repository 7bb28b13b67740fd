package io.verbena.launcher.info;

import io.verbena.launcher.program.ClassPathEntries;
import io.verbena.mca.SettingsLoader;
import io.verbena.mca.VerbenaException;
import io.verbena.mca.catalog.Catalog;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command line of ompi_info. As in Open MPI, long options take one dash or two. */
@Command(
        name = "ompi_info",
        sortOptions = false,
        separator = " ",
        abbreviateSynopsis = true,
        usageHelpWidth = 110,
        description = "Shows the version, the components, and MCA parameters with their values and who set them.")
final class InfoOptions {
    /** Open MPI's. No parameter here has one of the last four. */
    private static final List<String> TYPES = List.of(
            "bool",
            "int",
            "size_t",
            "string",
            "unsigned_int",
            "unsigned_long",
            "unsigned_long_long",
            "version_string",
            "double");

    @Option(
            names = {"-a", "--all", "-all"},
            description = "Show everything: every parameter through level 9, those of excluded components too.")
    boolean all;

    @Option(
            names = {"--param", "--params", "-param", "-params"},
            arity = "2",
            paramLabel = "FRAMEWORK COMPONENT",
            hideParamSyntax = true,
            description = "Show these parameters, such as: btl tcp. Either word may be \"all\" or a comma list.")
    List<String> params = new ArrayList<>();

    @Option(
            names = {"-l", "--level", "-level"},
            paramLabel = "N",
            description = "Show parameters up to this level: 1-3 are for users, 4-6 for tuners, 7-9 for developers."
                    + " The default is 1.")
    @Nullable
    Integer level;

    @Option(
            names = {"-t", "--type", "-type"},
            paramLabel = "TYPE",
            description = "Show only parameters of this type: bool, int, size_t, string or unsigned_int.")
    @Nullable
    String type;

    @Option(
            names = {"-s", "--selected-only", "-selected-only"},
            description = "Leave out the components that are excluded or cannot run here.")
    boolean selectedOnly;

    @Option(
            names = {"--parsable", "--parseable", "-parsable", "-parseable"},
            description = "Print colon-separated fields, for scripts.")
    boolean parsable;

    @Option(
            names = {"--mca", "-mca", "--gmca", "-gmca"},
            arity = "2",
            paramLabel = "NAME VALUE",
            hideParamSyntax = true,
            description = "Set a parameter, as for mpirun.")
    List<String> settings = new ArrayList<>();

    @Option(
            names = {"--tune", "-tune"},
            paramLabel = "FILES",
            description = "Read these parameter files, as for mpirun.")
    List<String> tuneFiles = new ArrayList<>();

    @Option(
            names = {"-am", "--am"},
            paramLabel = "FILES",
            description = "Read these aggregate files, as for mpirun.")
    List<String> aggregateFiles = new ArrayList<>();

    @Option(
            names = {"-cp", "--class-path"},
            paramLabel = "PATH",
            defaultValue = "${env:CLASSPATH:-}",
            description = "Look for third-party components here. The default is CLASSPATH.")
    String classPath = "";

    @Option(
            names = {"--path", "-path"},
            paramLabel = "NAME",
            description = "Show a folder of the installation: prefix, bindir, libdir, sysconfdir or all.")
    List<String> paths = new ArrayList<>();

    @Option(
            names = {"-c", "--config", "-config"},
            description = "Show the JVM, the architecture and the host.")
    boolean config;

    @Option(
            names = {"--arch", "-arch"},
            description = "Show the architecture.")
    boolean arch;

    @Option(
            names = {"--hostname", "-hostname"},
            description = "Show the host's name.")
    boolean hostname;

    @Option(
            names = {"--doctor", "-doctor"},
            description = "Check this host. Under mpirun, check every host and show where they differ.")
    boolean doctor;

    @Option(
            names = {"-H", "--host", "-host"},
            paramLabel = "HOSTS",
            description = "With --doctor: check these hosts, through mpirun.")
    @Nullable
    String hosts;

    @Option(
            names = {"--hostfile", "-hostfile"},
            paramLabel = "FILE",
            description = "With --doctor: check this file's hosts, through mpirun.")
    @Nullable
    String hostfile;

    @Option(names = "--markdown", description = "Print the reference page of all parameters, docs/parameters.md.")
    boolean markdown;

    @Option(
            names = {"-V", "--version", "-version"},
            description = "Show the version.")
    boolean version;

    @Option(
            names = {"-h", "--help", "-help"},
            description = "Show this help.")
    boolean help;

    /** Open MPI's switches for what is always so here: plain output, nothing hidden, failures shown. */
    @Option(
            names = {"--pretty-print", "-pretty-print", "--internal", "-internal", "--show-failed", "-show-failed"},
            hidden = true)
    boolean alwaysOn;

    Catalog catalog() {
        List<Path> entries = classPath.isEmpty()
                ? List.of()
                : ClassPathEntries.expand(classPath, Path.of("").toAbsolutePath());
        return Catalog.load(ClassPathEntries.loader(entries));
    }

    SettingsLoader addTo(SettingsLoader sources) {
        for (int i = 0; i < settings.size(); i += 2) {
            sources.mca(settings.get(i), settings.get(i + 1));
        }
        tuneFiles.forEach(sources::tune);
        aggregateFiles.forEach(sources::aggregate);
        return sources;
    }

    /** The command that runs the doctor on the hosts that were named. */
    List<String> doctorCommand() {
        if (!doctor) {
            throw new VerbenaException("Only --doctor looks at other hosts.", "Add --doctor, or leave out the hosts.");
        }
        String bin = System.getProperty("verbena.home") + "/bin/";
        List<String> command = new ArrayList<>(List.of(bin + "mpirun", "--pernode"));
        command.addAll(hosts == null ? List.of() : List.of("--host", hosts));
        command.addAll(hostfile == null ? List.of() : List.of("--hostfile", hostfile));
        for (int i = 0; i < settings.size(); i += 2) {
            command.addAll(List.of("--mca", settings.get(i), settings.get(i + 1)));
        }
        tuneFiles.forEach(files -> command.addAll(List.of("--tune", files)));
        aggregateFiles.forEach(files -> command.addAll(List.of("-am", files)));
        command.addAll(List.of(bin + "ompi_info", "--doctor", "--class-path", classPath));
        return command;
    }

    boolean wantsParameters() {
        return all || !params.isEmpty() || level != null || type != null;
    }

    boolean wantsSummary() {
        return all || !(wantsParameters() || version || config || arch || hostname || !paths.isEmpty());
    }

    void checkType() {
        if (type != null && !TYPES.contains(type.toLowerCase(Locale.ROOT))) {
            throw new VerbenaException(
                    "There is no type \"" + type + "\".", "Give --type one of " + String.join(", ", TYPES) + ".");
        }
    }

    int highestLevel() {
        if (level != null && (level < 1 || level > 9)) {
            throw new VerbenaException("There is no level " + level + ".", "Give --level a number from 1 to 9.");
        }
        return level != null ? level : all ? 9 : 1;
    }
}
