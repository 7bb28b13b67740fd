package io.verbena.mca;

import java.util.Locale;

/**
 * One value as somebody gave it, before any declaration has read it.
 *
 * @param name the name as written, which may be a synonym or belong to no parameter
 * @param text the value without quotes or comment
 * @param source who gave it
 */
public record Setting(String name, String text, Source source) {
    /** Returns the place to look for this setting, for a message. */
    public String where() {
        if (source.isFile()) {
            return source.place() + ":" + source.line();
        }
        return source.place().isEmpty() ? source.toString() : source + " (" + source.place() + ")";
    }

    /**
     * Returns the error for a value that is not allowed.
     *
     * @param allowed completes the sentence "It must be ..."
     * @param fix what to do about it
     */
    public VerbenaException invalid(String allowed, String fix) {
        return new VerbenaException(
                name + " must be " + allowed + ", but it is \"" + text + "\".\n  Where: " + where(), fix);
    }

    /** Names are matched in any letter case. */
    static String key(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
