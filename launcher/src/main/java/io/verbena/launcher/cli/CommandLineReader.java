package io.verbena.launcher.cli;

import io.verbena.launcher.cli.PartParser.Written;
import io.verbena.launcher.link.JobPlan;
import io.verbena.launcher.link.Program;
import io.verbena.launcher.placement.Part;
import io.verbena.launcher.program.ClassPathEntries;
import io.verbena.launcher.program.Installation;
import io.verbena.launcher.program.JavaCommand;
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
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Turns mpirun's arguments into a {@link Request}. */
public final class CommandLineReader {
    private static final String REPORT_TRANSPORTS = "mpi_report_transports";
    private static final String VERBOSITY = "plm_base_verbose";

    private final Map<String, String> environment;
    private final Path directory = Path.of("").toAbsolutePath();
    private final List<Written> parts;

    private final List<Options> all = new ArrayList<>();

    /** Reads the words, and the appfile if they name one. */
    public CommandLineReader(List<String> words, Map<String, String> environment) {
        this.environment = environment;
        List<Written> written = PartParser.parse(words);
        Options first = written.getFirst().options();
        if (first.appfile != null
                && (written.size() > 1 || !written.getFirst().words().isEmpty())) {
            throw new VerbenaException(
                    "--app takes the programs from its file, but the command line names one too.",
                    "Move it into the file.");
        }
        parts = first.appfile == null ? written : Appfile.read(first.appfile, words, first);
        for (Written part : parts) {
            all.add(part.options());
        }
    }

    /** The help or the version, if that is all the user wants. */
    public Optional<String> information() {
        if (any(options -> options.help)) {
            return Optional.of(Usage.text());
        }
        return any(options -> options.version)
                ? Optional.of("mpirun (Verbena) " + VerbenaVersion.NUMBER + "\n")
                : Optional.empty();
    }

    /** Checks the flags and the MCA settings. */
    public Request request() {
        List<Request.App> apps = new ArrayList<>();
        List<String> warnings = new ArrayList<>();
        List<Path> classPath = new ArrayList<>();
        for (Written part : parts) {
            if (part.words().isEmpty()) {
                throw new VerbenaException(
                        "no program was given" + (parts.size() > 1 ? " in part " + (apps.size() + 1) + "." : "."),
                        "Write, for example, mpirun -np 4 Hello.java. mpirun --help says more.");
            }
            Request.App app = app(part, parts.size() > 1, warnings);
            apps.add(app);
            if (JavaCommand.isJava(part.words())) {
                Path start = Path.of(app.program().directory());
                classPath.addAll(ClassPathEntries.expand(
                        JavaCommand.parse(part.words(), start).applicationPath(environment), start));
            }
        }
        Settings settings = settings();
        warnings.addAll(Validation.check(settings, ClassPathEntries.loader(classPath)));
        String prefix = single("--prefix", options -> options.prefix);
        String timeout = single("--timeout", options -> options.timeout);
        return new Request(
                apps,
                settings,
                warnings,
                prefix != null ? prefix : Installation.home(),
                inputRank(single("--stdin", options -> options.input)),
                timeout != null
                        ? number("--timeout", timeout)
                        : number("MPIEXEC_TIMEOUT", environment.getOrDefault("MPIEXEC_TIMEOUT", "0")),
                new Request.Display(
                        any(options -> options.tag),
                        any(options -> options.timestamp),
                        any(options -> options.merge),
                        any(options -> options.quiet),
                        single("--output-filename", options -> options.outputDirectory)));
    }

    /** The parts of a job that a rank spawns, which has the settings of the first. */
    public List<Request.App> spawnedApps() {
        return parts.stream().map(part -> app(part, true, new ArrayList<>())).toList();
    }

    private Request.App app(Written part, boolean ownExports, List<String> warnings) {
        Options options = part.options();
        Map<String, String> exports = new HashMap<>();
        for (String export : ownExports ? options.exports : List.<String>of()) {
            int equals = export.indexOf('=');
            String value = equals > 0 ? export.substring(equals + 1) : environment.get(export);
            if (value == null) {
                warnings.add("The variable " + export + " is not set, so it cannot be exported.");
            } else {
                exports.put(equals > 0 ? export.substring(0, equals) : export, value);
            }
        }
        List<String> files = new ArrayList<>();
        for (String list : options.preloadFiles) {
            files.addAll(Arrays.asList(list.split(",", -1)));
        }
        Path start = options.directory == null
                ? directory
                : directory.resolve(options.directory).normalize();
        Program program = new Program(
                part.words(),
                start.toString(),
                options.directory != null,
                Objects.requireNonNullElse(options.searchPath, ""),
                exports,
                List.of());
        return new Request.App(new Part(count(options), options.placement), program, options.preloadProgram, files);
    }

    private Settings settings() {
        Set<List<String>> pairs = new LinkedHashSet<>();
        Set<String> tuneFiles = new LinkedHashSet<>();
        Set<String> aggregateFiles = new LinkedHashSet<>();
        for (Options options : all) {
            for (int i = 0; i < options.mca.size(); i += 2) {
                pairs.add(options.mca.subList(i, i + 2));
            }
            tuneFiles.addAll(options.tune);
            aggregateFiles.addAll(options.aggregate);
        }
        SettingsLoader loader = new SettingsLoader(environment, System.getProperties());
        Set<String> named = new HashSet<>();
        for (List<String> pair : pairs) {
            loader.mca(pair.get(0), pair.get(1));
            named.add(pair.get(0));
        }
        shorthands().forEach((name, value) -> {
            if (value != null && !named.contains(name)) {
                loader.mca(name, value);
            }
        });
        tuneFiles.forEach(loader::tune);
        aggregateFiles.forEach(loader::aggregate);
        if (parts.size() == 1) {
            all.getFirst().exports.forEach(loader::export);
        }
        return loader.load();
    }

    /** The parameters that flags stand for; null for a flag that is not given. */
    private Map<String, @Nullable String> shorthands() {
        String debugRank = single("--debug-rank", options -> options.debugRank);
        Map<String, @Nullable String> values = new HashMap<>();
        values.put(REPORT_TRANSPORTS, any(options -> options.reportTransports) ? "true" : null);
        values.put(VERBOSITY, any(options -> options.verbose) ? "1" : null);
        values.put(DiagnosisParams.CHECK.name(), any(options -> options.check) ? "true" : null);
        values.put(DiagnosisParams.PROFILE.name(), single("--profile", options -> options.profile));
        values.put(
                DiagnosisParams.DEBUG_RANK.name(),
                debugRank == null ? null : Integer.toString(number("--debug-rank", debugRank)));
        return values;
    }

    private boolean any(Predicate<Options> flag) {
        for (Options options : all) {
            if (flag.test(options)) {
                return true;
            }
        }
        return false;
    }

    /** The value of a flag that holds for the whole job, or null. */
    private @Nullable String single(String name, Function<Options, @Nullable String> flag) {
        String found = null;
        for (Options options : all) {
            String value = flag.apply(options);
            if (value != null && found != null && !value.equals(found)) {
                throw new VerbenaException(
                        name + " applies to the whole job, but is given as both " + found + " and " + value + ".",
                        "Give it once.");
            }
            found = value != null ? value : found;
        }
        return found;
    }

    static int count(Options options) {
        return options.count == null ? 0 : number("-np", options.count);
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
