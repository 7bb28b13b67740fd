package io.verbena.launcher.flag;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * One of mpirun's flags. picocli's annotations would serve, but its class files are too old for the AOT cache, and
 * loading them would be a quarter of a short job.
 *
 * @param names its spellings, separated by spaces
 * @param label what the help calls its values
 * @param values how many words it takes
 * @param help empty for a flag that the help leaves out
 */
public record Flag(String names, String label, int values, Consumer<List<String>> action, String help) {
    /** A flag that takes no value. */
    public static Flag toggle(String names, Runnable action, String help) {
        return new Flag(names, "", 0, _ -> action.run(), help);
    }

    /** A flag that takes one value. */
    public static Flag value(String names, String label, Consumer<String> action, String help) {
        return new Flag(names, label, 1, words -> action.accept(words.getFirst()), help);
    }

    /** Each spelling with its flag. */
    public static Map<String, Flag> byName(List<Flag> flags) {
        Map<String, Flag> known = new LinkedHashMap<>();
        for (Flag flag : flags) {
            for (String name : flag.names.split(" ", -1)) {
                known.put(name, flag);
            }
        }
        return known;
    }
}
