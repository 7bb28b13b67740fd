package io.verbena.bench;

import io.verbena.bench.kernel.AlgorithmRace;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine;

/** The command {@code bench/tune}. */
@CommandLine.Command(
        name = "bench/tune",
        description =
                "Times every algorithm of the tuned collectives on a cluster, and writes the winners as a rules file.",
        footer = "%nExample: bench/tune --output rules -- -np 16 --hostfile hosts")
public final class Tune implements Callable<Integer> {
    private static final int MOST_BYTES = 1 << 28;

    @CommandLine.Option(names = "--help", usageHelp = true, description = "Show this help.")
    boolean help;

    @CommandLine.Option(
            names = "--output",
            paramLabel = "FILE",
            description = "The file to write (default: ${DEFAULT-VALUE}).")
    Path output = Path.of("collectives.rules");

    @CommandLine.Option(
            names = "--collectives",
            split = ",",
            paramLabel = "NAME",
            completionCandidates = Names.class,
            description = "Any of ${COMPLETION-CANDIDATES} (default: all).")
    List<String> collectives = new ArrayList<>();

    @CommandLine.Option(
            names = "--ranks",
            split = ",",
            paramLabel = "N",
            description = "Communicator sizes, taken from the job's first ranks (default: the powers of two, and all).")
    List<Integer> ranks = new ArrayList<>();

    @CommandLine.Option(
            names = "--largest",
            paramLabel = "BYTES",
            description = "The largest message (default: ${DEFAULT-VALUE}).")
    int largest = 2 << 20;

    @CommandLine.Option(
            names = "--batch",
            paramLabel = "MS",
            description = "Milliseconds that one timing takes at least (default: ${DEFAULT-VALUE}).")
    int batchMillis = 10;

    @CommandLine.Parameters(paramLabel = "MPIRUN_OPTION", description = "After --: how mpirun is to place the job.")
    List<String> mpirunOptions = new ArrayList<>();

    static final class Names implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return RulesWriter.IDS.keySet().stream().sorted().iterator();
        }
    }

    private Tune() {}

    public static void main(String[] args) {
        System.exit(new CommandLine(new Tune()).setExpandAtFiles(false).execute(args));
    }

    @Override
    public Integer call() throws InterruptedException {
        if (!RulesWriter.IDS.keySet().containsAll(collectives)) {
            return fail(2, "--collectives takes any of " + String.join(",", new Names()));
        }
        if (largest < Double.BYTES
                || largest > MOST_BYTES
                || batchMillis < 0
                || ranks.stream().anyMatch(size -> size < 1)) {
            return fail(
                    2, "--largest must be from 8 to " + MOST_BYTES + ", --batch at least 0, and --ranks at least 1");
        }
        Path folder = output.toAbsolutePath().getParent();
        if (folder == null || !Files.isDirectory(folder) || !Files.isWritable(folder) || Files.isDirectory(output)) {
            return fail(2, "cannot write " + output + "; give --output a file in a folder that you may write to");
        }
        try {
            RulesWriter rules = new RulesWriter();
            if (race(rules) != 0) {
                return fail(1, "the job failed, and no file was written");
            }
            Files.writeString(output, rules.text());
        } catch (IOException e) {
            return fail(1, e.toString());
        }
        System.out.println("Use it with: --mca coll_tuned_use_dynamic_rules 1 --mca coll_tuned_dynamic_rules_filename "
                + output.toAbsolutePath());
        return 0;
    }

    private int race(RulesWriter rules) throws IOException, InterruptedException {
        Path root = Path.of(System.getProperty("verbena.root", "")).toAbsolutePath();
        List<String> command =
                new ArrayList<>(List.of(root.resolve("bin/mpirun").toString()));
        command.addAll(mpirunOptions);
        command.addAll(List.of(
                "java",
                "-cp",
                root.resolve("bench/target/bench.jar").toString(),
                AlgorithmRace.class.getName(),
                ranks.isEmpty() ? "0" : ranks.stream().map(String::valueOf).collect(Collectors.joining(",")),
                Integer.toString(largest),
                Double.toString(batchMillis / 1000.0)));
        (collectives.isEmpty() ? new Names() : collectives).forEach(command::add);
        Process job = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        job.getOutputStream().close();
        try (BufferedReader lines = job.inputReader()) {
            lines.lines().forEach(line -> rules.add(line).ifPresent(table -> System.out.println("Timing " + table)));
        }
        return job.waitFor();
    }

    private static int fail(int status, String problem) {
        System.err.println("bench/tune: " + problem + ".");
        return status;
    }
}
