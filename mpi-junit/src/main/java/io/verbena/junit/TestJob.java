package io.verbena.junit;

import io.verbena.launcher.embedded.CallingProgram;
import io.verbena.launcher.embedded.JobVerdict;
import io.verbena.launcher.embedded.MpirunProcess;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.stream.Stream;
import org.opentest4j.TestAbortedException;

/** A running job of {@link RankMain}, as JUnit's own JVM sees it. */
final class TestJob implements AutoCloseable {
    /** Once one rank has failed, the others are probably waiting for it. */
    private static final Duration AFTER_FAILURE = Duration.ofSeconds(5);

    private static final Duration FOR_STACKS = Duration.ofSeconds(3);
    private static final Duration FOR_EXIT = Duration.ofSeconds(30);

    private final int ranks;
    private final int slowdown;
    private final Path commands;
    private final MpirunProcess mpirun;
    private final Thread errorReader;

    /** Empty at the end of mpirun's output. */
    private final BlockingQueue<Optional<TestReport>> reports = new LinkedBlockingQueue<>();

    private final ErrorTail lastErrors = new ErrorTail();
    private int number;
    private boolean ended;
    private boolean usable = true;

    TestJob(Launch launch, Class<?> testClass, MpiTest test, int ranks) throws IOException {
        this.ranks = ranks;
        slowdown = launch.slowdown;
        Path target = Path.of("target").toAbsolutePath();
        commands = Files.createTempDirectory(
                Files.isDirectory(target) ? target : Path.of("").toAbsolutePath(), "mpi-junit-");
        List<String> options = options(launch, test, ranks);
        List<String> program = program(launch, testClass, test);
        program.add(program.size() - 1, commands.toString());
        mpirun = launch.mpirun.isEmpty()
                ? MpirunProcess.start(options, program, launch.environment, InputStream.nullInputStream())
                : MpirunProcess.startBy(launch.mpirun, options, program, launch.environment);
        Thread.ofPlatform().daemon().start(this::readOutput);
        errorReader = Thread.ofPlatform().daemon().start(this::readErrors);
    }

    /** Classes for which this is equal can share a job. */
    static List<Object> key(Launch launch, Class<?> testClass, MpiTest test, int ranks) {
        return List.of(
                launch.mpirun, options(launch, test, ranks), program(launch, testClass, test), launch.environment);
    }

    private static List<String> options(Launch launch, MpiTest test, int ranks) {
        Map<String, String> mca = new TreeMap<>(launch.mca);
        for (String setting : test.mca()) {
            String[] pair = setting.split("=", 2);
            if (pair.length < 2) {
                throw new IllegalArgumentException("@MpiTest's mca takes name=value, not \"" + setting + "\"");
            }
            mca.put(pair[0].strip(), pair[1].strip());
        }
        List<String> words = new ArrayList<>(List.of("-np", Integer.toString(ranks)));
        mca.forEach((name, value) -> words.addAll(List.of("--mca", name, value)));
        return words;
    }

    /** The ranks' command, but for the directory of commands. */
    private static List<String> program(Launch launch, Class<?> testClass, MpiTest test) {
        List<String> words = new ArrayList<>(List.of("java", "-ea"));
        words.addAll(launch.jvmOptions);
        words.addAll(List.of(test.jvmOptions()));
        words.addAll(List.of(
                "-cp",
                CallingProgram.flatClassPath(testClass),
                RankMain.class.getName(),
                Boolean.toString(test.threadMultiple() || launch.threadMultiple)));
        return words;
    }

    /** False once something has failed: messages may then be left over, or ranks out of step. */
    boolean isUsable() {
        return usable;
    }

    /** Has every rank carry out a command, and throws what JUnit should report. */
    void run(TestCommand command, int timeoutSeconds) throws IOException, InterruptedException {
        usable = false;
        Map<Integer, TestReport> answers = new TreeMap<>();
        try {
            command.write(commands, number);
            Duration limit = Duration.ofSeconds(timeoutSeconds).multipliedBy(slowdown);
            collect(answers, limit);
            boolean failed = has(answers, TestReport.Kind.FAILED);
            if (answers.size() == ranks && !failed) {
                usable = true;
                number++;
            } else {
                String headline = ended
                        ? "The job ended.\n" + howItEnded()
                        : failed ? "" : "Not done after " + limit.toSeconds() + " s.\n";
                if (answers.size() < ranks && !ended) {
                    Files.createFile(commands.resolve(TestCommand.SHOW_STACKS));
                    collect(answers, FOR_STACKS.multipliedBy(slowdown));
                }
                throw new AssertionError((headline + describe(answers)).strip());
            }
        } finally {
            if (!usable) {
                kill();
            }
        }
        if (has(answers, TestReport.Kind.SKIPPED)) {
            throw new TestAbortedException(describe(answers).strip());
        }
    }

    /** Has the ranks finalize, and fails unless the job then ends well. */
    @Override
    public void close() throws IOException {
        if (usable) {
            usable = false;
            new TestCommand("", TestCommand.QUIT).write(commands, number);
            try {
                try {
                    if (!mpirun.waitFor(FOR_EXIT.multipliedBy(slowdown))) {
                        throw new AssertionError("The job hangs in Finalize.");
                    }
                    if (mpirun.verdict().status() != 0) {
                        throw new AssertionError("The job failed after its last test.\n" + howItEnded());
                    }
                } finally {
                    kill();
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void collect(Map<Integer, TestReport> answers, Duration limit) throws InterruptedException {
        long deadline = System.nanoTime() + limit.toNanos();
        while (answers.size() < ranks && !ended) {
            Optional<TestReport> next = reports.poll(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
            if (next == null) {
                return;
            }
            ended = next.isEmpty();
            TestReport report = next.orElse(null);
            if (report != null && report.command() == number && report.kind() != TestReport.Kind.ALIVE) {
                answers.put(report.rank(), report);
                if (report.kind() == TestReport.Kind.FAILED) {
                    deadline = Math.min(
                            deadline,
                            System.nanoTime()
                                    + AFTER_FAILURE.multipliedBy(slowdown).toNanos());
                }
            }
        }
    }

    private static boolean has(Map<Integer, TestReport> answers, TestReport.Kind kind) {
        return answers.values().stream().anyMatch(report -> report.kind() == kind);
    }

    /** Failures first, and ranks that say the same together. */
    private static String describe(Map<Integer, TestReport> answers) {
        Map<String, List<String>> ranksByText = new LinkedHashMap<>();
        answers.values().stream().sorted(Comparator.comparing(TestReport::kind)).forEach(report -> {
            String verb = switch (report.kind()) {
                case FAILED -> " failed: ";
                case SKIPPED -> " skipped: ";
                case BUSY -> " had not finished:\n";
                case PASSED, ALIVE -> "";
            };
            if (!verb.isEmpty()) {
                ranksByText
                        .computeIfAbsent(verb + report.text().stripTrailing(), _ -> new ArrayList<>())
                        .add(Integer.toString(report.rank()));
            }
        });
        StringBuilder text = new StringBuilder();
        ranksByText.forEach((what, who) ->
                text.append((who.size() == 1 ? "rank " : "ranks ") + String.join(", ", who) + what + "\n"));
        return text.toString();
    }

    private String howItEnded() throws InterruptedException {
        Duration limit = FOR_EXIT.multipliedBy(slowdown);
        boolean exited = mpirun.waitFor(limit);
        errorReader.join(limit);
        String errors = lastErrors.toString();
        if (!exited) {
            return errors;
        }
        JobVerdict verdict = mpirun.verdict();
        return "mpirun exited with status " + verdict.status() + "\n" + errors
                + (verdict.text().isEmpty() ? "" : "mpirun: " + verdict.text() + "\n");
    }

    private void kill() throws IOException {
        if (mpirun.isAlive()) {
            lastErrors.mute();
            mpirun.stop();
        }
        try (Stream<Path> files = Files.list(commands)) {
            for (Path file : files.toList()) {
                Files.delete(file);
            }
        }
        Files.delete(commands);
    }

    private void readOutput() {
        try (Stream<String> lines =
                new BufferedReader(new InputStreamReader(mpirun.output(), StandardCharsets.UTF_8)).lines()) {
            lines.forEach(line -> {
                Matcher report = TestReport.LINE.matcher(line);
                int mark = report.find() ? report.start() : -1;
                if (mark != 0) {
                    System.out.println(mark < 0 ? line : line.substring(0, mark));
                }
                if (mark >= 0) {
                    reports.add(Optional.of(TestReport.of(report)));
                }
            });
        } finally {
            reports.add(Optional.empty());
        }
    }

    private void readErrors() {
        try {
            mpirun.copyErrors(lastErrors);
        } catch (IOException killed) {
            // What came before has been kept.
        }
    }
}
