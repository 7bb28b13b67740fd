package io.verbena.mca;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Carries mpirun's settings to its ranks, sources included.
 *
 * <p>They travel together in one variable, as Base64 of NUL-separated fields: a shell may drop a variable whose name
 * holds a colon, and a JVM in the C locale garbles one whose value is not ASCII. What was not set in a standing file
 * also goes as {@code OMPI_MCA_<name>}, where scripts expect it and may change it.
 */
final class SettingsEnvironment {
    static final String VARIABLE = "OMPI_VERBENA_SETTINGS";

    /** Linux refuses to start a process with a variable of more than 128 KiB. */
    private static final int LIMIT = 120 << 10;

    private static final int FIELDS = 5;

    private SettingsEnvironment() {}

    static Map<String, String> encode(List<Setting> settings) {
        Map<String, String> environment = new LinkedHashMap<>();
        List<String> fields = new ArrayList<>();
        for (Setting setting : settings) {
            Source source = setting.source();
            fields.addAll(
                    List.of(setting.name(), setting.text(), source.kind().name(), source.place(), "" + source.line()));
            if (hasVariable(setting)) {
                environment.put(SettingsLoader.VARIABLE_PREFIX + setting.name(), setting.text());
            }
        }
        String packed =
                Base64.getEncoder().encodeToString(String.join("\0", fields).getBytes(UTF_8));
        if (packed.length() > LIMIT) {
            throw new VerbenaException(
                    "The " + settings.size() + " MCA settings take " + (packed.length() >> 10) + " KiB, and only "
                            + (LIMIT >> 10) + " KiB can be handed to a rank.",
                    "Remove what is not needed from the parameter files; ompi_info lists the names that it ignores.");
        }
        if (!settings.isEmpty()) {
            environment.put(VARIABLE, packed);
        }
        return environment;
    }

    /** Tells whether a setting also travels as {@code OMPI_MCA_<name>}. */
    static boolean hasVariable(Setting setting) {
        return setting.source().kind().compareTo(Source.Kind.USER_FILE) > 0;
    }

    /** Returns the settings that mpirun packed, less those that a script has changed on the way to this process. */
    static List<Setting> decode(String packed, Map<String, String> environment) {
        List<Setting> settings = new ArrayList<>();
        try {
            String[] fields = new String(Base64.getDecoder().decode(packed), UTF_8).split("\0", -1);
            for (int i = 0; i + FIELDS <= fields.length; i += FIELDS) {
                Source source = new Source(kind(fields[i + 2]), fields[i + 3], Integer.parseInt(fields[i + 4]));
                String variable = environment.get(SettingsLoader.VARIABLE_PREFIX + fields[i]);
                if (variable == null || isSame(variable, fields[i + 1]) || source.kind() == Source.Kind.OVERRIDE_FILE) {
                    settings.add(new Setting(fields[i], fields[i + 1], source));
                }
            }
        } catch (IllegalArgumentException e) {
            throw new VerbenaException(
                    "The variable " + VARIABLE + " does not hold what mpirun puts there.", "Unset it.", e);
        }
        return settings;
    }

    /** Enum.valueOf works by reflection, which costs a fresh JVM milliseconds. */
    private static Source.Kind kind(String name) {
        for (Source.Kind kind : Source.Kind.values()) {
            if (kind.name().equals(name)) {
                return kind;
            }
        }
        throw new IllegalArgumentException(name);
    }

    /** Compares what survives a trip through the C locale. */
    static boolean isSame(String variable, String text) {
        return variable.equals(text) || ascii(variable).equals(ascii(text));
    }

    private static String ascii(String text) {
        StringBuilder kept = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) < 0x80 && text.charAt(i) != '?') {
                kept.append(text.charAt(i));
            }
        }
        return kept.toString();
    }
}
