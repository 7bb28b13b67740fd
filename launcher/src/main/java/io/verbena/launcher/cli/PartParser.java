package io.verbena.launcher.cli;

import io.verbena.launcher.program.JavaCommand;
import io.verbena.mca.VerbenaException;
import io.verbena.mca.catalog.Spelling;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

/** Splits words into the parts of a job, and each part into mpirun's flags, JVM options and the program. */
final class PartParser {
    /** One part as it was written. The program's words are empty if it names none. */
    record Written(Options options, List<String> words) {}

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

    private PartParser() {}

    static List<Written> parse(List<String> words) {
        List<Written> parts = new ArrayList<>();
        Deque<String> rest = new ArrayDeque<>(words);
        do {
            parts.add(parsePart(rest));
        } while (rest.pollFirst() != null);
        return parts;
    }

    static String usage() {
        return new CommandLine(new Options()).getUsageMessage(CommandLine.Help.Ansi.OFF);
    }

    /** Takes words up to the next colon. */
    private static Written parsePart(Deque<String> rest) {
        Options options = new Options();
        CommandLine parser = new CommandLine(options)
                .setSeparator("=")
                .setExpandAtFiles(false)
                .setPosixClusteredShortOptionsAllowed(false)
                .setAllowOptionsAsOptionParameters(true)
                .setOverwrittenOptionsAllowed(true);
        Map<String, OptionSpec> known = parser.getCommandSpec().optionsMap();
        List<String> flags = new ArrayList<>();
        List<String> jvmOptions = new ArrayList<>();
        while (!rest.isEmpty() && rest.getFirst().startsWith("-")) {
            String flag = rest.removeFirst();
            if (flag.equals("--")) {
                break;
            }
            int equals = flag.indexOf('=');
            OptionSpec option = known.get(equals < 0 ? flag : flag.substring(0, equals));
            if (option != null) {
                take(flag, option.arity().min() - (equals < 0 ? 0 : 1), rest, flags);
            } else if (JavaCommand.takesValue(flag) || JVM_OPTIONS.stream().anyMatch(flag::startsWith)) {
                take(flag, JavaCommand.takesValue(flag) ? 1 : 0, rest, jvmOptions);
            } else {
                throw unknown(flag, parser);
            }
        }
        try {
            parser.parseArgs(flags.toArray(new String[0]));
        } catch (CommandLine.ParameterException e) {
            throw new VerbenaException(e.getMessage() + ".", "mpirun --help lists the options.", e);
        }
        List<String> program = new ArrayList<>();
        while (!rest.isEmpty()
                && (program.size() < options.programWords || !rest.getFirst().equals(":"))) {
            program.add(rest.removeFirst());
        }
        return new Written(options, withJvmOptions(program, jvmOptions));
    }

    private static void take(String flag, int values, Deque<String> rest, List<String> into) {
        if (rest.size() < values) {
            throw new VerbenaException(
                    flag + " needs " + (values == 1 ? "a value." : "a name and a value."),
                    "mpirun --help lists the options.");
        }
        into.add(flag);
        for (int i = 0; i < values; i++) {
            into.add(rest.removeFirst());
        }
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

    private static VerbenaException unknown(String flag, CommandLine parser) {
        Optional<String> nearest = Spelling.nearest(
                flag, List.copyOf(parser.getCommandSpec().optionsMap().keySet()), 2);
        return new VerbenaException(
                "there is no option " + flag + ".",
                nearest.map(name -> "The nearest is " + name + ". ").orElse("") + "mpirun --help lists the options.");
    }
}
