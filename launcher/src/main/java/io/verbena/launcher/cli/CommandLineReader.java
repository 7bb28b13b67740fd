package io.verbena.launcher.cli;

import io.verbena.launcher.cli.AppContextParser.Parsed;
import io.verbena.launcher.flag.FlagValues;
import io.verbena.launcher.flag.MpirunFlag;
import io.verbena.launcher.flag.OpenMpiOptions;
import io.verbena.launcher.link.AppContext;
import io.verbena.launcher.link.JobPlan;
import io.verbena.launcher.placement.AppPlacement;
import io.verbena.launcher.program.Api;
import io.verbena.launcher.program.ClassPathEntries;
import io.verbena.launcher.program.Installation;
import io.verbena.launcher.program.JavaCommand;
import io.verbena.launcher.program.ModulePath;
import io.verbena.mca.Settings;
import io.verbena.mca.SettingsLoader;
import io.verbena.mca.VerbenaException;
import io.verbena.mca.VerbenaVersion;
import io.verbena.mca.catalog.Validation;
import io.verbena.platform.report.DiagnosisParams;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns mpirun's arguments into a {@link JobRequest}. */
public final class CommandLineReader {
    /** The flags that stand for parameters which ranks or daemons read. */
    private static final Map<MpirunFlag, String> SHORTHANDS = Map.of(
            MpirunFlag.REPORT_TRANSPORTS,
            "mpi_report_transports",
            MpirunFlag.VERBOSE,
            "plm_base_verbose",
            MpirunFlag.API,
            Api.CHOICE.name(),
            MpirunFlag.CHECK,
            DiagnosisParams.CHECK.name(),
            MpirunFlag.PROFILE,
            DiagnosisParams.PROFILE.name(),
            MpirunFlag.DEBUG_RANK,
            DiagnosisParams.DEBUG_RANK.name());

    private final Map<String, String> environment;
    private final Path directory = Path.of("").toAbsolutePath();
    private final List<Parsed> contexts;

    private final FlagValues job = new FlagValues();

    /** Reads the words, and the appfile if they name one. */
    public CommandLineReader(List<String> words, Map<String, String> environment) {
        this.environment = environment;
        List<Parsed> written = AppContextParser.parse(words);
        FlagValues first = written.getFirst().flags();
        String appfile = first.value(MpirunFlag.APP);
        if (appfile != null
                && (written.size() > 1 || !written.getFirst().words().isEmpty())) {
            throw new VerbenaException(
                    "--app takes the programs from its file, but the command line names one too.",
                    "Move it into the file.");
        }
        contexts = appfile == null ? written : Appfile.read(appfile, words, first);
        for (Parsed context : contexts) {
            job.include(context.flags());
        }
    }

    /** The help or the version, if that is all the user wants. */
    public Optional<String> information() {
        if (job.has(MpirunFlag.HELP)) {
            return Optional.of(MpirunHelp.text());
        }
        return job.has(MpirunFlag.VERSION)
                ? Optional.of("mpirun (Verbena) " + VerbenaVersion.NUMBER + "\n")
                : Optional.empty();
    }

    /** Checks the flags and the MCA settings. */
    public JobRequest request() {
        List<JobRequest.App> apps = new ArrayList<>();
        List<String> warnings = new ArrayList<>();
        Settings settings = settings();
        FlagValues flags = new FlagValues();
        Map<String, String> variables = new HashMap<>(environment);
        variables.putAll(settings.environmentForRanks());
        List<Path> classPath = new ArrayList<>();
        for (Parsed context : contexts) {
            if (context.words().isEmpty()) {
                throw new VerbenaException(
                        "no program was given"
                                + (contexts.size() > 1 ? " in app context " + (apps.size() + 1) + "." : "."),
                        "Write, for example, mpirun -np 4 Hello.java. mpirun --help says more.");
            }
            if (!settings.all().isEmpty()) {
                OpenMpiOptions.translate(settings, job, context.flags());
            }
            flags.include(context.flags());
            JobRequest.App app = app(context, contexts.size() > 1, warnings);
            apps.add(app);
            classPath.addAll(searchedForComponents(app.program(), variables));
        }
        warnings.addAll(flags.notices());
        warnings.addAll(Validation.check(settings, ClassPathEntries.loader(classPath)));
        return new JobRequest(
                apps,
                settings,
                warnings,
                Objects.requireNonNullElse(job.value(MpirunFlag.PREFIX), Installation.home()),
                inputRank(job.value(MpirunFlag.STDIN)),
                job.has(MpirunFlag.TIMEOUT)
                        ? seconds(Objects.requireNonNull(job.value(MpirunFlag.TIMEOUT)))
                        : number("MPIEXEC_TIMEOUT", environment.getOrDefault("MPIEXEC_TIMEOUT", "0")),
                flags);
    }

    /** A script may start its JVM with the {@code CLASSPATH} that it is given. */
    private static List<Path> searchedForComponents(AppContext program, Map<String, String> job) {
        Path start = Path.of(program.directory());
        Map<String, String> variables = program.environmentOver(job);
        if (!JavaCommand.isJava(program.words())) {
            String path = variables.get("CLASSPATH");
            return path == null ? List.of() : ClassPathEntries.expand(path, start);
        }
        JavaCommand java = JavaCommand.parse(program.words(), start);
        List<Path> entries = new ArrayList<>(ClassPathEntries.expand(java.applicationPath(variables), start));
        entries.addAll(ModulePath.usersOfLibrary(java, start));
        return entries;
    }

    /** The app contexts of a job that a rank spawns, which has the settings of the first. */
    public List<JobRequest.App> spawnedApps() {
        return contexts.stream()
                .map(context -> app(context, true, new ArrayList<>()))
                .toList();
    }

    private JobRequest.App app(Parsed context, boolean ownExports, List<String> warnings) {
        FlagValues flags = context.flags();
        Map<String, String> exports = new HashMap<>();
        for (String export : ownExports ? exports(flags) : List.<String>of()) {
            int equals = export.indexOf('=');
            String value = equals > 0 ? export.substring(equals + 1) : environment.get(export);
            if (value == null) {
                warnings.add("The variable " + export + " is not set, so it cannot be exported.");
            } else {
                exports.put(equals > 0 ? export.substring(0, equals) : export, value);
            }
        }
        List<String> files = new ArrayList<>();
        for (String list : flags.all(MpirunFlag.PRELOAD_FILES)) {
            files.addAll(Arrays.asList(list.split(",", -1)));
        }
        String wdir = flags.value(MpirunFlag.WDIR);
        Path start = wdir == null ? directory : directory.resolve(wdir).normalize();
        AppContext program = new AppContext(
                context.words(),
                start.toString(),
                flags.has(MpirunFlag.SET_CWD_TO_SESSION_DIR)
                        ? AppContext.Start.IN_SESSION_DIRECTORY
                        : wdir != null ? AppContext.Start.THERE : AppContext.Start.THERE_OR_AT_HOME,
                Objects.requireNonNullElse(flags.value(MpirunFlag.PATH), ""),
                exports,
                edits(flags),
                List.of());
        return new JobRequest.App(
                new AppPlacement(number(flags, MpirunFlag.NP), flags),
                program,
                flags.has(MpirunFlag.PRELOAD_BINARY),
                files);
    }

    /** The values of {@code -x}, with every variable that {@code PREFIX*} stands for. */
    private List<String> exports(FlagValues flags) {
        List<String> exports = new ArrayList<>();
        for (String export : flags.all(MpirunFlag.EXPORT)) {
            if (export.endsWith("*") && !export.contains("=")) {
                environment.keySet().stream()
                        .filter(name -> name.startsWith(export.substring(0, export.length() - 1)))
                        .forEach(exports::add);
            } else {
                exports.add(export);
            }
        }
        return exports;
    }

    private static List<AppContext.Edit> edits(FlagValues flags) {
        List<AppContext.Edit> edits = new ArrayList<>();
        for (String name : flags.all(MpirunFlag.UNSET_ENV)) {
            edits.add(new AppContext.Edit(name, "", null, false));
        }
        for (MpirunFlag flag : List.of(MpirunFlag.PREPEND_ENV, MpirunFlag.APPEND_ENV)) {
            List<String> words = flags.all(flag);
            for (int i = 0; i < words.size(); i += 2) {
                String name = words.get(i);
                if (!name.matches("[^=\\[]+\\[.]")) {
                    throw new VerbenaException(
                            flag + " needs a name with its separator, but has \"" + name + "\".",
                            "Write, for example, " + flag + " 'PATH[:]' /opt/bin.");
                }
                int bracket = name.indexOf('[');
                edits.add(new AppContext.Edit(
                        name.substring(0, bracket),
                        name.substring(bracket + 1, name.length() - 1),
                        words.get(i + 1),
                        flag == MpirunFlag.PREPEND_ENV));
            }
        }
        return edits;
    }

    private Settings settings() {
        Set<List<String>> pairs = new LinkedHashSet<>();
        List<String> mca = job.all(MpirunFlag.MCA);
        for (int i = 0; i < mca.size(); i += 2) {
            pairs.add(mca.subList(i, i + 2));
        }
        Map<String, String> variables = new HashMap<>(environment);
        for (Map.Entry<String, String> variable : environment.entrySet()) {
            if (variable.getKey().startsWith("PRTE_MCA_")) {
                variables.putIfAbsent("OMPI" + variable.getKey().substring("PRTE".length()), variable.getValue());
            }
        }
        SettingsLoader loader = new SettingsLoader(variables, System.getProperties());
        Set<String> named = new HashSet<>();
        for (List<String> pair : pairs) {
            loader.mca(pair.get(0), pair.get(1));
            named.add(pair.get(0));
        }
        if (job.has(MpirunFlag.DEBUG_RANK)) {
            number(job, MpirunFlag.DEBUG_RANK);
        }
        String tolerance = job.value(MpirunFlag.WITH_FT);
        if (tolerance != null && !named.contains(DiagnosisParams.FAULT_TOLERANT.name())) {
            loader.mca(
                    DiagnosisParams.FAULT_TOLERANT.name(),
                    switch (tolerance.toLowerCase(Locale.ROOT)) {
                        case "ulfm", "mpi", "yes", "true", "1" -> "true";
                        case "no", "false", "0" -> "false";
                        default ->
                            throw new VerbenaException(
                                    "--with-ft \"" + tolerance + "\" is not understood.", "Write --with-ft ulfm.");
                    });
        }
        SHORTHANDS.forEach((flag, name) -> {
            if (job.has(flag) && !named.contains(name)) {
                loader.mca(
                        name,
                        flag.arity() > 0
                                ? Objects.requireNonNull(job.value(flag))
                                : flag == MpirunFlag.VERBOSE ? "1" : "true");
            }
        });
        new LinkedHashSet<>(job.all(MpirunFlag.TUNE)).forEach(loader::tune);
        new LinkedHashSet<>(job.all(MpirunFlag.AM)).forEach(loader::aggregate);
        if (contexts.size() == 1) {
            exports(job).forEach(loader::export);
        }
        return loader.load();
    }

    /** The value of a flag that takes a count, or 0. */
    static int number(FlagValues flags, MpirunFlag flag) {
        return number(flag.toString(), Objects.requireNonNullElse(flags.value(flag), "0"));
    }

    /** Reads {@code [[[DAYS:]HOURS:]MINUTES:]SECONDS}. */
    private static int seconds(String time) {
        int[] units = {1, 60, 3600, 86_400};
        String[] fields = time.split(":", units.length);
        long seconds = 0;
        for (int i = 0; i < fields.length; i++) {
            seconds += (long) units[i] * number("--timeout", fields[fields.length - 1 - i]);
        }
        return Math.clamp(seconds, 0, Integer.MAX_VALUE);
    }

    private static int inputRank(@Nullable String value) {
        return switch (value == null ? "0" : value.toLowerCase(Locale.ROOT)) {
            case "all" -> JobPlan.ALL;
            case "none" -> JobPlan.NONE;
            default -> value == null ? 0 : number("--stdin, unless it is all or none,", value);
        };
    }

    static int number(String name, String text) {
        try {
            int number = Integer.parseInt(text);
            if (number >= 0) {
                return number;
            }
        } catch (NumberFormatException e) {
            // Reported below, like a number that is negative.
        }
        throw new VerbenaException(
                name + " must be a whole number from 0 to " + Integer.MAX_VALUE + ", but it is \"" + text + "\".", "");
    }
}
