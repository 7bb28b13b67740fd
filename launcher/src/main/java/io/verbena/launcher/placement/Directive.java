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
        for (String word :
                withoutLists().toLowerCase(Locale.ROOT).replace(',', ':').split(":", -1)) {
            if (words.isEmpty() || !word.isBlank()) {
                words.add(word.strip());
            }
        }
        return words;
    }

    /** The value of {@code pe-list=} or {@code file=}, as it was written; empty if there is none. */
    String value(String name) {
        for (String item : text.split(":", -1)) {
            if (item.regionMatches(true, 0, name + "=", 0, name.length() + 1)) {
                return item.substring(name.length() + 1);
            }
        }
        return "";
    }

    /** The commas of those two values separate no words. */
    private String withoutLists() {
        return text.contains("=") ? text.replaceAll("(?i)\\b(pe-list|file)=[^:]+", "$1=") : text;
    }

    /** The keyword that a word is, or else the first that it abbreviates, or else the word. */
    static String keyword(String word, String keywords) {
        List<String> known = List.of(keywords.split(" ", -1));
        for (String keyword : word.isEmpty() || known.contains(word) ? List.<String>of() : known) {
            if (keyword.startsWith(word)) {
                return keyword;
            }
        }
        return word;
    }

    /** The hardware object that a word names, or null. */
    static @Nullable Level level(String word) {
        String name = keyword(word, "core socket package numa board hwthread l1cache l2cache l3cache");
        for (Level level : Level.values()) {
            if (level.keyword().equals(name)) {
                return level;
            }
        }
        return name.equals("package") ? Level.SOCKET : null;
    }

    VerbenaException notUnderstood(String word, String expected) {
        return new VerbenaException(this + ": \"" + word + "\" is not understood.", "Use " + expected + ".");
    }

    @Override
    public String toString() {
        return origin + " " + text;
    }
}
