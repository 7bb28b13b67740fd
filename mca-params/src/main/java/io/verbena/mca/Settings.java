package io.verbena.mca;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The values that the user gave, each with its source. */
public final class Settings {
    private final Map<String, String> values;

    private Settings(Map<String, String> values) {
        this.values = values;
    }

    /** Returns the settings of this process. */
    public static Settings load() {
        Map<String, String> values = new HashMap<>();
        for (Map.Entry<String, String> variable : System.getenv().entrySet()) {
            if (variable.getKey().startsWith("OMPI_MCA_")) {
                values.put(variable.getKey().substring("OMPI_MCA_".length()), variable.getValue());
            }
        }
        return new Settings(values);
    }

    /** Returns settings that hold these values and nothing from the environment or from files. */
    public static Settings of(Map<String, String> values) {
        return new Settings(Map.copyOf(values));
    }

    /** Returns the value in force. */
    public <T> T get(Param<T> param) {
        String given = find(param);
        String text = given == null ? param.defaultText() : given;
        T value = param.type().parse(text);
        if (value == null) {
            throw new VerbenaException(param + " is \"" + text + "\".", "It must be " + param.allowed() + ".");
        }
        return value;
    }

    /** Tells whether the value comes from anywhere but the default. */
    public boolean isSet(Param<?> param) {
        return find(param) != null;
    }

    /** Returns who set the value in force. */
    public Source source(Param<?> param) {
        return isSet(param) ? new Source(Source.Kind.ENVIRONMENT, "", 0) : Source.DEFAULT;
    }

    private @Nullable String find(Param<?> param) {
        String text = values.get(param.name());
        for (String synonym : param.synonyms()) {
            text = text == null ? values.get(synonym) : text;
        }
        return text;
    }
}
