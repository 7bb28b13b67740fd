package io.verbena.launcher.cli;

import io.verbena.launcher.placement.MachinesFile;
import io.verbena.launcher.program.JavaCommand;
import io.verbena.mca.VerbenaException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns the arguments of MPJ Express's {@code mpjrun.sh} into mpirun's. */
public final class MpjrunCommand {
    public static final String USAGE = """
        Usage: mpjrun.sh [OPTION...] CLASS | -jar FILE [ARGUMENT...]

          -np N               Run N ranks. The default is one for each processor.
          -dev DEVICE         multicore, the default, runs on this host. niodev, hybdev, mxdev and native run on the machines.
          -machinesfile FILE  The machines, one on each line. The default is the file "machines".
          -cp PATH            The class path.
          -wdir DIR           Start the ranks in this directory.
          -psl BYTES          The largest Send that does not wait for its receive.
          -src                Send the program to every machine.
          -debug PORT         Have rank 0 wait for a debugger, at a port that is shown.
          -profile            Write mpj-profile.html, a page on the job's traffic.
          --mca NAME VALUE    Set an MCA parameter.

        Any other option goes to the JVMs. No daemon is needed, so -dport, -sport and -mpjport have no effect.
        """;

    private static final List<String> CLUSTER_DEVICES = List.of("niodev", "hybdev", "mxdev", "native");

    private final List<String> flags = new ArrayList<>(List.of("--api", "mpj", "--oversubscribe"));
    private final List<String> java = new ArrayList<>(List.of(JavaCommand.JAVA));
    private final Deque<String> rest;
    private int ranks = Runtime.getRuntime().availableProcessors();
    private String device = "multicore";
    private @Nullable String machines;

    private MpjrunCommand(List<String> words) {
        rest = new ArrayDeque<>(words);
    }

    /** Returns null if the user wants only the {@link #USAGE}. */
    public static @Nullable List<String> translate(List<String> words) {
        MpjrunCommand command = new MpjrunCommand(words);
        return command.readOptions() ? command.mpirunWords() : null;
    }

    private boolean readOptions() {
        while (!rest.isEmpty() && rest.getFirst().startsWith("-")) {
            String option = rest.removeFirst();
            switch (option) {
                case "-h", "-help", "--help" -> {
                    return false;
                }
                case "-np" -> ranks = CommandLineReader.number(option, value(option));
                case "-dev" -> device = value(option).toLowerCase(Locale.ROOT);
                case "-machinesfile" -> machines = value(option);
                case "-wdir" -> flags.addAll(List.of("--wdir", value(option)));
                case "-psl" -> flags.addAll(List.of("--mca", "mpi_mpj_eager_limit", value(option)));
                case "-mca", "--mca" -> flags.addAll(List.of("--mca", value(option), value(option)));
                case "-src" -> flags.add("--preload-binary");
                case "-profile" -> flags.addAll(List.of("--profile", "mpj-profile.html"));
                case "-debug" -> {
                    value(option);
                    flags.addAll(List.of("--debug-rank", "0"));
                }
                case "-dport", "-sport", "-mpjport" -> value(option);
                case "-jar" -> {
                    java.addAll(List.of(option, value(option)));
                    return true;
                }
                default ->
                    java.addAll(JavaCommand.takesValue(option) ? List.of(option, value(option)) : List.of(option));
            }
        }
        if (rest.isEmpty()) {
            throw new VerbenaException(
                    "no class or jar was given.", "Write, for example, mpjrun.sh -np 4 Hello. mpjrun.sh -h says more.");
        }
        return true;
    }

    private List<String> mpirunWords() {
        if (ranks == 0) {
            throw new VerbenaException("-np is 0.", "Run at least one rank.");
        }
        if (CLUSTER_DEVICES.contains(device)) {
            // With no file, a scheduler's allocation serves.
            if (machines != null || Files.exists(Path.of("machines"))) {
                flags.addAll(List.of(
                        "--host",
                        MachinesFile.hosts(Path.of(Objects.requireNonNullElse(machines, "machines")), ranks)));
            }
        } else if (device.equals("multicore") || device.equals("smpdev")) {
            flags.addAll(List.of("--host", "localhost:" + ranks));
        } else {
            throw new VerbenaException(
                    "there is no device \"" + device + "\".",
                    "Write multicore, or one of " + String.join(", ", CLUSTER_DEVICES) + ".");
        }
        java.addAll(rest);
        flags.addAll(List.of("-np", Integer.toString(ranks), "--program-words", Integer.toString(java.size())));
        flags.addAll(java);
        return flags;
    }

    private String value(String option) {
        if (rest.isEmpty()) {
            throw new VerbenaException(option + " needs a value.", "mpjrun.sh -h lists the options.");
        }
        return rest.removeFirst();
    }
}
