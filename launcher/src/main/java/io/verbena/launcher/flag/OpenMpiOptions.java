package io.verbena.launcher.flag;

import io.verbena.mca.Declarations;
import io.verbena.mca.Param;
import io.verbena.mca.Setting;
import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;

/** Turns Open MPI's other flags, and its parameters that do what a flag does, into our own flags or into a notice. */
public final class OpenMpiOptions implements Declarations {
    private static final Set<String> DIRECTIVE_LISTS = Set.of("display", "output", "runtime-options");
    private static final Set<String> TRUE = Set.of("1", "t", "y", "true", "yes", "enable", "enabled");
    private static final Set<String> FALSE = Set.of("0", "f", "n", "false", "no", "disable", "disabled");
    private static final Map<String, Option> OPTIONS = read();

    /** A row of {@code open-mpi-options.txt}. */
    private record Option(int arity, String meaning) {}

    /** For the service loader. */
    public OpenMpiOptions() {}

    /** How many words a flag takes, or -1 if it is none of these. */
    public static int arity(String flag) {
        Option option = OPTIONS.get("-" + bare(flag));
        return option != null ? option.arity : DIRECTIVE_LISTS.contains(bare(flag)) ? 1 : -1;
    }

    /** Adds what a flag stands for. One that takes no word may have been given a truth value after {@code =}. */
    public static void translate(String flag, List<String> words, FlagValues into) {
        Option option = OPTIONS.get("-" + bare(flag));
        if (option != null) {
            apply(flag, option, words, into, _ -> true);
            return;
        }
        String list = bare(flag) + ":";
        // A runtime option has no qualifiers, and a time may hold colons.
        for (String directive : words.getFirst().split(list.startsWith("runtime") ? "," : "[,:]", -1)) {
            List<String> pair = List.of(directive.split("=", 2));
            if (!directive.isEmpty()) {
                apply(
                        flag + " " + pair.getFirst(),
                        directive(list, pair.getFirst()),
                        pair.subList(1, pair.size()),
                        into,
                        _ -> true);
            }
        }
    }

    /** Adds what the settings stand for, except for the flags that {@code given} has. */
    public static void translate(Settings settings, FlagValues given, FlagValues into) {
        for (Setting setting : settings.winners()) {
            String name = setting.name().toLowerCase(Locale.ROOT);
            String value = setting.text().toLowerCase(Locale.ROOT);
            boolean off = FALSE.contains(value);
            Option exact = OPTIONS.get(name + "=" + (off ? "false" : value));
            Option option = exact != null || off || value.isEmpty() || value.equals("-1") ? exact : OPTIONS.get(name);
            if (option != null) {
                List<String> words = option.arity == 0 ? List.of() : List.of(setting.text());
                apply("The MCA parameter " + setting.name(), option, words, into, flag -> !given.has(flag));
            }
        }
    }

    @Override
    public List<Param<?>> parameters() {
        List<Param<?>> parameters = new ArrayList<>();
        for (Map.Entry<String, Option> entry : OPTIONS.entrySet()) {
            String name = entry.getKey();
            Option option = entry.getValue();
            if (name.contains("_") && !name.contains("=") && option.meaning.startsWith("=")) {
                parameters.add((option.arity == 0 ? Param.bool(name) : Param.string(name))
                        .level(6)
                        .help("The same as mpirun's "
                                + option.meaning.substring(2).replace("$1", "VALUE") + "."));
            }
        }
        return parameters;
    }

    private static void apply(
            String what, Option option, List<String> given, FlagValues into, Predicate<MpirunFlag> wanted) {
        if (!option.meaning.startsWith("=")) {
            if (!option.meaning.isEmpty()) {
                into.ignore(what, option.meaning);
            }
            return;
        }
        if (given.size() < option.arity) {
            throw new VerbenaException(what + " needs a value.", "Write " + what + "=VALUE.");
        }
        boolean on = option.arity > 0 || given.isEmpty() || isTrue(what, given.getFirst());
        List<String> values = option.arity > 0 ? given : List.of(Boolean.toString(on));
        Deque<String> words =
                new ArrayDeque<>(List.of(option.meaning.substring(2).split(" ", -1)));
        while (!words.isEmpty() && (on || option.meaning.contains("$1"))) {
            MpirunFlag flag = Objects.requireNonNull(MpirunFlag.spelled(words.removeFirst()));
            String[] arguments = new String[flag.arity()];
            for (int i = 0; i < arguments.length; i++) {
                String word = words.removeFirst();
                arguments[i] = word.equals("$2") ? values.getLast() : word.replace("$1", values.getFirst());
            }
            if (wanted.test(flag)) {
                into.imply(flag, arguments);
            }
        }
    }

    private static boolean isTrue(String what, String value) {
        String lower = value.toLowerCase(Locale.ROOT);
        if (!TRUE.contains(lower) && !FALSE.contains(lower)) {
            throw new VerbenaException(
                    what + " must be true or false, but it is \"" + value + "\".", "Give one of the two, or no value.");
        }
        return TRUE.contains(lower);
    }

    /** A name may be cut short. The table has a name before those that start with it. */
    private static Option directive(String list, String name) {
        List<String> known = new ArrayList<>();
        for (Map.Entry<String, Option> entry : OPTIONS.entrySet()) {
            if (!name.isEmpty() && entry.getKey().startsWith(list + name.toLowerCase(Locale.ROOT))) {
                return entry.getValue();
            }
            if (entry.getKey().startsWith(list)) {
                known.add(entry.getKey().substring(list.length()));
            }
        }
        throw new VerbenaException(
                "--" + list + " \"" + name + "\" is not understood.", "Use " + String.join(", ", known) + ".");
    }

    private static String bare(String flag) {
        return flag.substring(flag.startsWith("--") ? 2 : 1);
    }

    private static Map<String, Option> read() {
        Map<String, Option> options = new LinkedHashMap<>();
        try (InputStream in =
                Objects.requireNonNull(OpenMpiOptions.class.getResourceAsStream("open-mpi-options.txt"))) {
            for (String row : new String(in.readAllBytes(), StandardCharsets.UTF_8)
                    .replace("\n ", "")
                    .split("\n", -1)) {
                String[] columns = row.split("\\|", -1);
                if (columns.length == 3 && !row.startsWith("#")) {
                    Option option = new Option(Integer.parseInt(columns[1].strip()), columns[2].strip());
                    for (String name : columns[0].strip().split(" ", -1)) {
                        options.put(name, option);
                    }
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return options;
    }
}
