package io.verbena.mca;

import java.io.File;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;

/**
 * Gathers {@link Settings} from their sources. Strongest first, those are:
 *
 * <ol>
 *   <li>the installation's {@code etc/openmpi-mca-params-override.conf}
 *   <li>{@code --mca} and {@code -Dompi.mca.NAME}
 *   <li>{@code OMPI_MCA_NAME}
 *   <li>{@code --tune} files
 *   <li>{@code -am} files
 *   <li>{@code $HOME/.openmpi/mca-params.conf}
 *   <li>the installation's {@code etc/openmpi-mca-params.conf}
 * </ol>
 *
 * <p>In a rank, what mpirun handed over keeps the strength of its source, and the files of the rank's own host are
 * read too. Where both have the same kind of file, the host's own wins.
 *
 * <p>Only a command with options of its own needs this class; everyone else calls {@link Settings#load}.
 */
public final class SettingsLoader {
    static final String VARIABLE_PREFIX = "OMPI_MCA_";

    private static final String PROPERTY_PREFIX = "ompi.mca.";

    private final Map<String, String> environment;
    private final Properties properties;
    private final Map<String, Setting> commandLine = new LinkedHashMap<>();
    private final Map<String, String> commandLineExports = new LinkedHashMap<>();

    private final List<Setting> given = new ArrayList<>();
    private final List<Setting> readHere = new ArrayList<>();
    private final Map<String, Setting> fromLauncher = new HashMap<>();
    private final Map<String, String> exports = new LinkedHashMap<>();
    private final List<String> warnings = new ArrayList<>();

    /** Reads the environment and system properties of this process. */
    public SettingsLoader() {
        this(System.getenv(), System.getProperties());
    }

    /** Reads these in place of the process's own. The property {@code verbena.home} locates the installation. */
    public SettingsLoader(Map<String, String> environment, Properties properties) {
        this.environment = environment;
        this.properties = properties;
    }

    /**
     * Adds {@code --mca NAME VALUE}.
     *
     * @throws VerbenaException if the name is malformed, or was given before
     */
    public SettingsLoader mca(String name, String value) {
        if (!ParamFile.isName(name)) {
            throw new VerbenaException(
                    "\"" + name + "\" after --mca is not the name of a parameter.",
                    "Write --mca NAME VALUE, with a space between the two.");
        }
        Setting setting = new Setting(name, unquote(value), new Source(Source.Kind.COMMAND_LINE, "", 0));
        Setting earlier = commandLine.put(Setting.key(name), setting);
        if (earlier != null) {
            throw new VerbenaException(
                    name + " is given twice on the command line, as \"" + earlier.text() + "\" and as \""
                            + setting.text() + "\".",
                    "Give it once. A list takes commas: --mca btl self,sm.");
        }
        return this;
    }

    /** Adds {@code --tune FILE,FILE}. Of all the files given, the first wins. */
    public SettingsLoader tune(String files) {
        return append(SourceParams.TUNE_FILES, files, "--tune");
    }

    /** Adds {@code -am FILE:FILE}. Of all the files given, the first wins. */
    public SettingsLoader aggregate(String files) {
        return append(SourceParams.AGGREGATE_FILES, files, "-am");
    }

    /** Adds {@code -x NAME} or {@code -x NAME=VALUE}. A variable {@code OMPI_MCA_*} then counts as a setting. */
    public SettingsLoader export(String variable) {
        resolveExport(variable, "the command line", commandLineExports);
        return this;
    }

    /**
     * Reads the sources. Call it once. No value is checked yet.
     *
     * @throws VerbenaException if a file is unreadable or malformed
     */
    public Settings load() {
        addFromMpirun();
        addVariables(environment);
        addVariables(commandLineExports);
        given.addAll(commandLine.values());
        for (String property : properties.stringPropertyNames()) {
            if (property.startsWith(PROPERTY_PREFIX)) {
                Source source = new Source(Source.Kind.COMMAND_LINE, "-D" + property, 0);
                String name = property.substring(PROPERTY_PREFIX.length());
                given.add(new Setting(name, unquote(properties.getProperty(property, "")), source));
            }
        }
        addStandingFiles(snapshot());
        Settings withoutSets = snapshot();
        addSets(withoutSets, SourceParams.AGGREGATE_FILES, Source.Kind.AGGREGATE_FILE);
        addSets(withoutSets, SourceParams.TUNE_FILES, Source.Kind.TUNE_FILE);
        Settings settings = snapshot();
        addListedExports(settings);
        exports.putAll(commandLineExports);
        return settings;
    }

    /** Returns what {@link #load} read from this host's standing files, as opposed to what mpirun handed over; weakest first. */
    public List<Setting> readHere() {
        return List.copyOf(readHere);
    }

    private SettingsLoader append(Param<?> list, String files, String option) {
        Setting earlier = commandLine.get(list.name());
        String all = earlier == null ? files : earlier.text() + "," + files;
        commandLine.put(list.name(), new Setting(list.name(), all, new Source(Source.Kind.COMMAND_LINE, option, 0)));
        return this;
    }

    private Settings snapshot() {
        List<Setting> weakestFirst = new ArrayList<>(given.size());
        for (Source.Kind kind : Source.Kind.values()) {
            for (Setting setting : given) {
                if (setting.source().kind() == kind) {
                    weakestFirst.add(setting);
                }
            }
        }
        return new Settings(weakestFirst, fromLauncher, exports, warnings);
    }

    private void addFromMpirun() {
        String packed = environment.get(SettingsEnvironment.VARIABLE);
        if (packed != null) {
            for (Setting setting : SettingsEnvironment.decode(packed, environment)) {
                given.add(setting);
                fromLauncher.put(Setting.key(setting.name()), setting);
            }
        }
    }

    private void addVariables(Map<String, String> variables) {
        for (Map.Entry<String, String> variable : variables.entrySet()) {
            if (variable.getKey().startsWith(VARIABLE_PREFIX)) {
                String name = variable.getKey().substring(VARIABLE_PREFIX.length());
                Setting handed = fromLauncher.get(Setting.key(name));
                if (handed == null
                        || !SettingsEnvironment.hasVariable(handed)
                        || !SettingsEnvironment.isSame(variable.getValue(), handed.text())) {
                    Source source = new Source(Source.Kind.ENVIRONMENT, variable.getKey(), 0);
                    given.add(new Setting(name, unquote(variable.getValue()), source));
                }
            }
        }
    }

    private void addStandingFiles(Settings sofar) {
        List<String> named = sofar.get(SourceParams.FILES);
        if (named.size() == 1 && named.getFirst().equalsIgnoreCase("none")) {
            return;
        }
        File etc = configurationFolder().orElse(null);
        String home = environment.get("HOME");
        if (named.isEmpty() && etc != null) {
            addIfPresent(new File(etc, "openmpi-mca-params.conf"), Source.Kind.SYSTEM_FILE);
        }
        if (named.isEmpty() && home != null) {
            addIfPresent(new File(home, ".openmpi/mca-params.conf"), Source.Kind.USER_FILE);
        }
        for (int i = named.size() - 1; i >= 0; i--) {
            Setting list = sofar.setting(SourceParams.FILES);
            if (!addIfPresent(new File(named.get(i)), Source.Kind.USER_FILE) && !sofar.isFromLauncher(list)) {
                warnings.add(
                        list.name() + " names " + named.get(i) + ", which does not exist.\n  Where: " + list.where());
            }
        }
        if (etc != null) {
            addIfPresent(new File(etc, "openmpi-mca-params-override.conf"), Source.Kind.OVERRIDE_FILE);
        }
    }

    /** Returns the folder of the installation's files: {@code OPAL_SYSCONFDIR}, or else {@code etc}. */
    public Optional<File> configurationFolder() {
        String moved = environment.getOrDefault("OPAL_SYSCONFDIR", "");
        String installation = properties.getProperty("verbena.home");
        if (!moved.isEmpty()) {
            return Optional.of(new File(moved));
        }
        return installation == null ? Optional.empty() : Optional.of(new File(installation, "etc"));
    }

    private void addSets(Settings sofar, Param<List<String>> param, Source.Kind kind) {
        Setting list = sofar.setting(param);
        // A rank has these files' values from mpirun, and may not even see the files.
        if (list.text().isEmpty() || sofar.isFromLauncher(list)) {
            return;
        }
        File etc = configurationFolder().orElse(null);
        List<String> folders =
                new ArrayList<>(List.of(sofar.get(SourceParams.SEARCH_PATH).split(":", -1)));
        if (!sofar.isSet(SourceParams.SEARCH_PATH)) {
            folders = etc == null ? List.of(".") : List.of(etc + "/amca-param-sets", ".");
        }
        for (String item : sofar.get(param).reversed()) {
            for (String name :
                    (kind == Source.Kind.TUNE_FILE ? List.of(item) : List.of(item.split(":", -1))).reversed()) {
                if (!name.isEmpty() && !addFirstPresent(name, folders, kind)) {
                    throw new VerbenaException(
                            "The parameter file " + name + " does not exist.\n  Where: " + list.where(),
                            "Give its path. A bare name is looked for in " + String.join(" and ", folders));
                }
            }
        }
    }

    private boolean addFirstPresent(String name, List<String> folders, Source.Kind kind) {
        if (name.contains("/") && addIfPresent(new File(name), kind)) {
            return true;
        }
        for (String folder : folders) {
            if (!name.startsWith("/") && addIfPresent(new File(folder.isEmpty() ? "." : folder, name), kind)) {
                return true;
            }
        }
        return false;
    }

    private boolean addIfPresent(File file, Source.Kind kind) {
        if (!file.exists()) {
            return false;
        }
        ParamFile parsed = ParamFile.read(new File(file.getAbsolutePath().replace("/./", "/")).toPath(), kind);
        given.addAll(parsed.settings());
        if (kind != Source.Kind.TUNE_FILE && kind != Source.Kind.AGGREGATE_FILE) {
            readHere.addAll(parsed.settings());
        }
        for (Setting line : parsed.exports()) {
            if (line.text().startsWith(VARIABLE_PREFIX) && line.text().contains("=")) {
                String[] pair = line.text().substring(VARIABLE_PREFIX.length()).split("=", 2);
                given.add(new Setting(pair[0], pair[1], line.source()));
            } else {
                resolveExport(line.text(), line.where(), exports);
            }
        }
        return true;
    }

    private void addListedExports(Settings settings) {
        Setting list = settings.setting(SourceParams.EXPORTS);
        if (list.text().isEmpty() || settings.isFromLauncher(list)) {
            return;
        }
        String delimiter = settings.get(SourceParams.EXPORT_DELIMITER);
        if (delimiter.length() != 1) {
            throw settings.invalid(SourceParams.EXPORT_DELIMITER, "one character");
        }
        for (String variable : list.text().replace(delimiter, "\0").split("\0", -1)) {
            if (!variable.isBlank()) {
                resolveExport(variable.stripLeading(), list.where(), exports);
            }
        }
    }

    private void resolveExport(String variable, String where, Map<String, String> into) {
        int equals = variable.indexOf('=');
        String name = equals < 0 ? variable : variable.substring(0, equals);
        if (name.isEmpty()) {
            throw new VerbenaException(
                    "The export \"" + variable + "\" names no variable.\n  Where: " + where,
                    "Write -x NAME or -x NAME=VALUE.");
        }
        String value = equals < 0 ? environment.get(name) : variable.substring(equals + 1);
        if (value != null) {
            into.put(name, value);
        } else if (!environment.containsKey(SettingsEnvironment.VARIABLE)
                && !environment.containsKey("OMPI_COMM_WORLD_RANK")) {
            warnings.add("The variable " + name + " is not set, so it cannot be exported.\n  Where: " + where);
        }
    }

    private static String unquote(String value) {
        int last = value.length() - 1;
        boolean quoted = last > 0 && ParamFile.isQuote(value.charAt(0)) && value.indexOf(value.charAt(0), 1) == last;
        return quoted ? value.substring(1, last) : value;
    }
}
