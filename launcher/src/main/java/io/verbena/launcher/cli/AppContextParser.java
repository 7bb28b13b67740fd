package io.verbena.launcher.cli;

import io.verbena.launcher.flag.FlagValues;
import io.verbena.launcher.flag.MpirunFlag;
import io.verbena.launcher.flag.OpenMpiOptions;
import io.verbena.launcher.program.JavaCommand;
import io.verbena.mca.VerbenaException;
import io.verbena.mca.catalog.Spelling;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Splits words into app contexts, and each into mpirun's flags, JVM options and the program. */
final class AppContextParser {
    /** One app context as it was written. The program's words are empty if it names none. */
    record Parsed(FlagValues flags, List<String> words) {}

    /** How the JVM options start that may stand among mpirun's own. */
    private static final List<String> JVM_OPTIONS = List.of(
            "-X",
            "-D",
            "-ea",
            "-da",
            "-esa",
            "-enableassertions",
            "-agentlib:",
            "-agentpath:",
            "-javaagent:",
            "-verbose:",
            "--enable-",
            "--add-",
            "--class-path=",
            "-jar");

    private AppContextParser() {}

    static List<Parsed> parse(List<String> words) {
        return parse(List.of(), words);
    }

    /** Reads each app context as if it began with the common flags. */
    static List<Parsed> parse(List<String> common, List<String> words) {
        List<Parsed> contexts = new ArrayList<>();
        Deque<String> rest = new ArrayDeque<>(words);
        do {
            for (String word : common.reversed()) {
                rest.addFirst(word);
            }
            contexts.add(parseContext(rest));
        } while (rest.pollFirst() != null && !rest.isEmpty());
        return contexts;
    }

    /** Takes words up to the next colon. */
    private static Parsed parseContext(Deque<String> rest) {
        FlagValues flags = new FlagValues();
        List<String> jvmOptions = new ArrayList<>();
        while (!rest.isEmpty() && rest.getFirst().startsWith("-")) {
            String flag = rest.removeFirst();
            if (flag.equals("--")) {
                break;
            }
            int equals = flag.indexOf('=');
            String name = equals < 0 ? flag : flag.substring(0, equals);
            MpirunFlag option = MpirunFlag.spelled(name);
            int arity = option != null ? option.arity() : OpenMpiOptions.arity(name);
            if (arity < 0) {
                if (!JavaCommand.takesValue(name) && JVM_OPTIONS.stream().noneMatch(flag::startsWith)) {
                    throw unknown(flag);
                }
                jvmOptions.add(flag);
                jvmOptions.addAll(take(flag, JavaCommand.takesValue(flag) ? 1 : 0, rest));
                continue;
            }
            if (equals >= 0) {
                rest.addFirst(flag.substring(equals + 1));
            }
            if (option == null) {
                OpenMpiOptions.translate(name, take(flag, Math.max(arity, equals < 0 ? 0 : 1), rest), flags);
            } else if (equals >= 0 && arity == 0) {
                throw new VerbenaException(name + " takes no value.", "Write it alone, or leave it out.");
            } else {
                flags.add(option, take(flag, arity, rest));
            }
        }

        int programWords = CommandLineReader.number(flags, MpirunFlag.PROGRAM_WORDS);
        List<String> program = new ArrayList<>();
        while (!rest.isEmpty()
                && (program.size() < programWords || !rest.getFirst().equals(":"))) {
            program.add(rest.removeFirst());
        }
        return new Parsed(flags, withJvmOptions(program, jvmOptions));
    }

    private static List<String> take(String flag, int values, Deque<String> rest) {
        if (rest.size() < values) {
            throw new VerbenaException(
                    flag + " needs " + (values == 1 ? "a value." : "a name and a value."),
                    "mpirun --help lists the options.");
        }
        List<String> taken = new ArrayList<>();
        for (int i = 0; i < values; i++) {
            taken.add(rest.removeFirst());
        }
        return taken;
    }

    private static List<String> withJvmOptions(List<String> program, List<String> options) {
        if (options.isEmpty() || program.isEmpty()) {
            return program;
        }
        if (!JavaCommand.isJava(program)) {
            throw new VerbenaException(
                    options.getFirst() + " is an option of the JVM, but " + program.getFirst()
                            + " is not java, a source file or a jar.",
                    "To run a class, write java [OPTIONS] CLASS.");
        }
        return JavaCommand.withOptions(program, options);
    }

    private static VerbenaException unknown(String flag) {
        List<String> known = Stream.of(MpirunFlag.values())
                .flatMap(option -> option.spellings().stream())
                .toList();
        Optional<String> nearest = Spelling.nearest(flag, known, 2);
        return new VerbenaException(
                "there is no option " + flag + ".",
                nearest.map(name -> "The nearest is " + name + ". ").orElse("") + "mpirun --help lists the options.");
    }
}
