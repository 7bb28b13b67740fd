package io.verbena.launcher.placement;

import io.verbena.launcher.flag.FlagValues;
import io.verbena.launcher.flag.MpirunFlag;
import io.verbena.mca.Param;
import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.topology.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The text of one policy, such as {@code socket:PE=2,span}.
 *
 * @param origin the flag or parameter that gave it
 */
record Directive(String text, String origin) {
    static final String OBJECTS = "hwthread, core, l1cache, l2cache, l3cache, numa, socket or board";

    /** A flag's value or, without the flag, its parameter's. */
    static Directive of(FlagValues flags, MpirunFlag flag, Param<String> param, Settings settings) {
        String value = flags.value(flag);
        return value != null
                ? new Directive(value, flag.toString())
                : new Directive(settings.get(param), param.name() + " =");
    }

    boolean isGiven() {
        return !text.isBlank();
    }

    /** What stands between colons and commas, in lower case. The first word is empty in {@code :span}. */
    List<String> words() {
        List<String> words = new ArrayList<>();
        for (String word : text.toLowerCase(Locale.ROOT).replace(',', ':').split(":", -1)) {
            if (words.isEmpty() || !word.isBlank()) {
                words.add(word.strip());
            }
        }
        return words;
    }

    /** The hardware object that a word names, or null. */
    static @Nullable Level level(String word) {
        for (Level level : Level.values()) {
            if (level.keyword().equals(word)) {
                return level;
            }
        }
        return word.equals("package") ? Level.SOCKET : null;
    }

    VerbenaException notUnderstood(String word, String expected) {
        return new VerbenaException(this + ": \"" + word + "\" is not understood.", "Use " + expected + ".");
    }

    @Override
    public String toString() {
        return origin + " " + text;
    }
}
