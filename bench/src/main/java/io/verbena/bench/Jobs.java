package io.verbena.bench;

import io.verbena.bench.kernel.HopGauge;
import io.verbena.bench.kernel.Kernels;
import io.verbena.launcher.program.ShellWords;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Builds the C twins, and runs one contestant on one suite. */
final class Jobs {
    static final String CLUSTER_SCRIPT = "testbed/cluster";

    private static final long LIMIT_MINUTES = 10;

    private final Path root;
    private final Set<Path> built = new HashSet<>();
    private final Map<Program, String> answers = new EnumMap<>(Program.class);

    Jobs(Path root) {
        this.root = root;
    }

    /** Where programs and plots may be written. */
    static Path work() {
        return Path.of(System.getProperty("verbena.work", ""));
    }

    /** Whether a peer is installed, under the names that Debian gives it. */
    static boolean has(String mpi) {
        return Stream.of(System.getenv().getOrDefault("PATH", "").split(":", -1))
                .anyMatch(folder -> Files.isExecutable(Path.of(folder, "mpicc." + mpi)));
    }

    static List<String> java(Path root, Class<?> main) {
        return List.of("java", "-cp", root.resolve("bench/target/bench.jar").toString(), main.getName());
    }

    /** Runs one job, and returns a sample for each of these rows. */
    List<Sample> time(Suite suite, Contestant contestant, List<Row> rows) throws IOException, InterruptedException {
        if (suite.workload() == Workload.PROGRAMS) {
            return List.of(timeProgram(suite, contestant, rows.getFirst()));
        }
        List<String> command = new ArrayList<>();
        if (suite.workload() == Workload.ACROSS_HOSTS) {
            command.add(root.resolve(CLUSTER_SCRIPT).toString());
        }
        command.addAll(mpirun(suite, contestant));
        if (contestant.isOurs()) {
            command.addAll(java(root, Kernels.class));
            command.add(contestant.mpi() == Contestant.Mpi.VERBENA_DIRECT ? "direct" : "arrays");
        } else {
            command.addAll(twin("kernels", "c/kernels", contestant.debianName()));
        }
        rows.forEach(row -> command.add(row.spec()));
        String output = suite.isOnTwoCoresOfThisHost() ? runWithHopGauge(command) : run(command);
        return rows.stream().map(row -> sampleIn(output, contestant, row)).toList();
    }

    private static Sample sampleIn(String output, Contestant contestant, Row row) {
        Matcher result = Pattern.compile("(?m)^" + Pattern.quote(row.spec()) + " (\\S+) (\\S+) (\\S+)$")
                .matcher(output);
        if (!result.find()) {
            throw new IllegalStateException(contestant.name() + " gave no time for " + row.spec() + ":\n" + output);
        }
        return new Sample(
                Double.parseDouble(result.group(1)),
                Double.parseDouble(result.group(2)),
                Double.parseDouble(result.group(3)));
    }

    private Sample timeProgram(Suite suite, Contestant contestant, Row row) throws IOException, InterruptedException {
        Program program = Program.of(row);
        List<String> command = new ArrayList<>(mpirun(suite, contestant));
        command.addAll(
                contestant.isOurs()
                        ? program.java(root)
                        : twin(row.spec(), "c/" + row.spec() + ".c", contestant.debianName()));
        command.addAll(program.arguments());
        long start = System.nanoTime();
        String output = run(command);
        double seconds = (System.nanoTime() - start) / 1e9;
        String answer = program.answerIn(output);
        String first = answers.computeIfAbsent(program, _ -> answer);
        if (!answer.equals(first)) {
            throw new IllegalStateException(contestant.name() + " says \"" + answer + "\", and not \"" + first + "\"");
        }
        return new Sample(seconds, 0, 0);
    }

    /** Whether this is a checkout whose test bed can make hosts, which takes root. */
    boolean canMakeHosts() throws InterruptedException {
        try {
            run(List.of(root.resolve(CLUSTER_SCRIPT).toString(), "true"));
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    private static String runWithHopGauge(List<String> command) throws IOException, InterruptedException {
        Path line = Files.write(Files.createTempFile(Path.of("/dev/shm"), "verbena-bench", ""), new byte[Long.BYTES]);
        try {
            return run(Stream.concat(Stream.of("env", HopGauge.FILE_VARIABLE + "=" + line), command.stream())
                    .toList());
        } finally {
            Files.delete(line);
        }
    }

    private List<String> mpirun(Suite suite, Contestant contestant) {
        return Stream.of(
                        List.of(
                                contestant.isOurs()
                                        ? root.resolve("bin/mpirun").toString()
                                        : "mpirun." + contestant.debianName()),
                        ShellWords.split(contestant.flags(), "the options of mpirun"),
                        List.of("-np", Integer.toString(suite.ranks())))
                .flatMap(List::stream)
                .toList();
    }

    /** Builds a C program from a file or folder under {@code bench}, and returns its command. */
    List<String> twin(String programName, String source, String mpi) throws IOException, InterruptedException {
        Path program = work().resolve(programName + "-" + mpi);
        if (built.add(program)) {
            // Without contraction the twins round as Java does.
            List<String> command = new ArrayList<>(
                    List.of("mpicc." + mpi, "-O3", "-march=native", "-ffp-contract=off", "-o", program.toString()));
            try (Stream<Path> sources = Files.walk(root.resolve("bench").resolve(source))) {
                sources.map(Path::toString).filter(name -> name.endsWith(".c")).forEach(command::add);
            }
            command.add("-lm");
            run(command);
        }
        return List.of(program.toString());
    }

    static String run(List<String> command) throws IOException, InterruptedException {
        Path log = Files.createTempFile("verbena-bench", ".log");
        try {
            Process process = new ProcessBuilder(command)
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
            process.getOutputStream().close();
            if (!process.waitFor(LIMIT_MINUTES, TimeUnit.MINUTES)) {
                process.destroy();
            }
            if (process.waitFor() != 0) {
                throw new IOException(String.join(" ", command) + " failed:\n" + Files.readString(log));
            }
            return Files.readString(log);
        } finally {
            Files.delete(log);
        }
    }
}
