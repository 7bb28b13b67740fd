package io.verbena.bench;

import io.verbena.bench.kernel.HopGauge;
import io.verbena.launcher.program.ShellWords;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.stream.Stream;

/** Builds the C twins, and runs one contestant on one suite. */
final class Jobs {
    private static final long LIMIT_MINUTES = 10;

    private final Path root;
    private final Set<Path> built = new HashSet<>();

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

    /** A sample of each row. */
    List<Sample> time(Suite suite, Contestant contestant) throws IOException, InterruptedException {
        Workload workload = suite.workload();
        String mpirun = root.resolve("bin/mpirun").toString();
        List<String> command = new ArrayList<>(
                switch (contestant.mpi()) {
                    case VERBENA_DIRECT -> launch(mpirun, suite, contestant, workload.java(root, "direct"));
                    case VERBENA_ARRAYS -> launch(mpirun, suite, contestant, workload.java(root, "arrays"));
                    case OPEN_MPI -> launch("mpirun.openmpi", suite, contestant, twin(workload, "openmpi"));
                    case MPICH -> launch("mpirun.mpich", suite, contestant, twin(workload, "mpich"));
                });
        command.addAll(workload.arguments(suite.rows()));
        String output = suite.ranks() == 2
                        && !List.of(Suites.CLUSTER, CollectiveSuites.UCC).contains(suite.name())
                ? runWithHopGauge(command)
                : run(command);
        return suite.rows().stream()
                .map(row -> {
                    Matcher result = workload.result(row).matcher(output);
                    if (!result.find()) {
                        throw new IllegalStateException(
                                contestant.name() + " gave no time for " + row.spec() + ":\n" + output);
                    }
                    return new Sample(number(result, 1), number(result, 2), number(result, 3));
                })
                .toList();
    }

    private static double number(Matcher result, int group) {
        return group <= result.groupCount() ? Double.parseDouble(result.group(group)) : 0;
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

    private static List<String> launch(String mpirun, Suite suite, Contestant contestant, List<String> program) {
        return Stream.of(
                        List.of(mpirun),
                        ShellWords.split(contestant.flags(), "the options of mpirun"),
                        List.of("-np", Integer.toString(suite.ranks())),
                        program)
                .flatMap(List::stream)
                .toList();
    }

    private List<String> twin(Workload workload, String mpi) throws IOException, InterruptedException {
        return twin(workload.name().toLowerCase(Locale.ROOT), workload.source, mpi);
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
