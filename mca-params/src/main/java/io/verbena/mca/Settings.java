package io.verbena.mca;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The values that users gave, each with its source. {@link SettingsLoader} lists the sources and their precedence.
 *
 * <p>{@link #get} parses on every call, so read a parameter once and keep it off the message path. Thread-safe.
 */
public final class Settings {
    private static @Nullable Settings process;

    /** Weakest first, with the ones that lost. */
    private final List<Setting> given = new ArrayList<>();

    private final Map<String, Integer> strongest = new HashMap<>();
    private final Map<String, Setting> fromLauncher;
    private final Map<String, String> exports;
    private final List<String> warnings;

    Settings(
            List<Setting> weakestFirst,
            Map<String, Setting> fromLauncher,
            Map<String, String> exports,
            List<String> warnings) {
        this.fromLauncher = fromLauncher;
        this.exports = exports;
        this.warnings = warnings;
        for (Setting setting : weakestFirst) {
            add(setting);
        }
    }

    /**
     * Returns the settings of this process. The first call reads the sources.
     *
     * @throws VerbenaException if a file is unreadable or malformed
     */
    public static synchronized Settings load() {
        if (process == null) {
            process = new SettingsLoader().load();
        }
        return process;
    }

    /** Returns settings that hold these values, as if from a command line, and nothing from anywhere else. */
    public static Settings of(Map<String, String> values) {
        List<Setting> given = new ArrayList<>();
        for (Map.Entry<String, String> value : values.entrySet()) {
            given.add(new Setting(value.getKey(), value.getValue(), new Source(Source.Kind.COMMAND_LINE, "", 0)));
        }
        return new Settings(given, Map.of(), Map.of(), List.of());
    }

    /**
     * Returns the value in force.
     *
     * @throws VerbenaException if it is malformed or out of range
     */
    public <T> T get(Param<T> param) {
        return param.parse(setting(param));
    }

    /** Returns the canonical text of the value in force: sizes in decimal bytes, enumerations by name. */
    public <T> String text(Param<T> param) {
        return param.format(get(param));
    }

    /** Tells whether the value comes from anywhere but the default. */
    public boolean isSet(Param<?> param) {
        return source(param).kind() != Source.Kind.DEFAULT;
    }

    /** Returns who set the value in force. */
    public Source source(Param<?> param) {
        return setting(param).source();
    }

    /** Returns the value in force as it was written, under whichever of the parameter's names. */
    public synchronized Setting setting(Param<?> param) {
        int best = strongest.getOrDefault(Setting.key(param.name()), -1);
        for (String synonym : param.synonyms()) {
            best = Math.max(best, strongest.getOrDefault(Setting.key(synonym), -1));
        }
        return best < 0 ? new Setting(param.name(), param.defaultText(), Source.DEFAULT) : given.get(best);
    }

    /**
     * Returns the error for a value that its component finds wrong, naming the value and its source.
     *
     * @param allowed completes the sentence "It must be ..."
     */
    public VerbenaException invalid(Param<?> param, String allowed) {
        return param.invalid(setting(param), allowed);
    }

    /** Tells whether a program may {@link #write} a parameter. */
    public boolean isWritable(Param<?> param) {
        return !param.isReadOnly() && source(param).kind() != Source.Kind.OVERRIDE_FILE;
    }

    /**
     * Sets a value on behalf of the program. It beats every source but the override file.
     *
     * @throws VerbenaException if the value is not allowed
     * @throws IllegalStateException if the parameter is read-only, or the override file fixes it
     */
    public synchronized void write(Param<?> param, String text) {
        Setting old = setting(param);
        if (!isWritable(param)) {
            throw new IllegalStateException(
                    param + (param.isReadOnly() ? " is read-only" : " is fixed by the override file " + old.where()));
        }
        Setting setting = new Setting(param.name(), text, new Source(Source.Kind.API, "", 0));
        param.parse(setting);
        if (old.source().kind() == Source.Kind.API) {
            given.set(given.lastIndexOf(old), setting);
        } else {
            add(setting);
        }
    }

    /** Returns a copy in which the program has written a value, to check that value against the others. */
    public Settings with(Param<?> param, String text) {
        Settings copy = new Settings(all(), fromLauncher, exports, warnings);
        copy.write(param, text);
        return copy;
    }

    /** Returns everything that was given, weakest first, with the values that lost to stronger ones. */
    public synchronized List<Setting> all() {
        return List.copyOf(given);
    }

    /** Returns the strongest setting of each name, weakest first. */
    public synchronized List<Setting> winners() {
        List<Setting> winners = new ArrayList<>();
        for (int i = 0; i < given.size(); i++) {
            if (strongest.getOrDefault(Setting.key(given.get(i).name()), -1) == i) {
                winners.add(given.get(i));
            }
        }
        return winners;
    }

    /** Tells whether mpirun handed this process the same value, and so has checked it and warned of it. */
    public boolean isFromLauncher(Setting setting) {
        Setting handed = fromLauncher.get(Setting.key(setting.name()));
        return handed != null && handed.text().equals(setting.text());
    }

    /** Returns what was amiss with the sources without being an error, such as a file that was named and is missing. */
    public List<String> warnings() {
        return Collections.unmodifiableList(warnings);
    }

    /**
     * Returns the variables that a launcher must add to the environment of every rank, on every host: these settings
     * with their sources, and whatever {@code -x} and {@code mca_base_env_list} export.
     *
     * @throws VerbenaException if the settings are too many for an environment
     */
    public Map<String, String> environmentForRanks() {
        Map<String, String> environment = new LinkedHashMap<>(exports);
        environment.putAll(SettingsEnvironment.encode(winners()));
        return environment;
    }

    private void add(Setting setting) {
        strongest.put(Setting.key(setting.name()), given.size());
        given.add(setting);
    }
}
