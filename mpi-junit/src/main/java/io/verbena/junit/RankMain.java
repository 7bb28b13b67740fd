package io.verbena.junit;

import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import mpi.MPI;
import mpi.MPIException;
import org.jspecify.annotations.Nullable;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherConfig;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * The program of a test job. It runs a JUnit of its own over the class that the next {@link TestCommand} names. Before each
 * test that JUnit asks {@link #isRequested}, and so runs exactly the tests that the outer one does, in step with it.
 */
final class RankMain implements TestExecutionListener {
    private static @Nullable RankMain current;

    private final Path commands;
    private final int rank;
    private final PrintStream out = System.out;
    private final AtomicInteger number = new AtomicInteger();
    private volatile boolean waiting;
    private @Nullable TestCommand command;
    private @Nullable String running;

    /** The first thing to go wrong since the last report: in the test, or in the class around it. */
    private @Nullable TestExecutionResult firstFailure;

    private RankMain(Path commands, int rank) {
        this.commands = commands;
        this.rank = rank;
    }

    /** Takes the directory of commands, and whether to ask for {@code THREAD_MULTIPLE}. */
    public static void main(String[] arguments) throws MPIException {
        MPI.InitThread(arguments, Boolean.parseBoolean(arguments[1]) ? MPI.THREAD_MULTIPLE : MPI.THREAD_FUNNELED);
        RankMain main = new RankMain(Path.of(arguments[0]), MPI.COMM_WORLD.getRank());
        current = main;
        Thread tests = Thread.currentThread();
        // By its name it is known not to call MPI, so a deadlock is certain in spite of it.
        Thread.ofPlatform().daemon().name("verbena-junit").start(() -> main.watch(tests));
        main.serve();
        MPI.Finalize();
        System.exit(0);
    }

    /** This process's, or null if it is no rank. */
    static @Nullable RankMain current() {
        return current;
    }

    /** Waits for the next command, and tells whether it is to run this test. */
    boolean isRequested(String uniqueId) {
        if (firstFailure == null && next().test().equals(TestCommand.keyOf(uniqueId))) {
            running = uniqueId;
        }
        return uniqueId.equals(running);
    }

    @Override
    public void executionSkipped(TestIdentifier test, String reason) {
        if (test.getUniqueId().equals(running)) {
            answer(TestReport.Kind.SKIPPED, reason);
        }
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        if (firstFailure == null && result.getStatus() != TestExecutionResult.Status.SUCCESSFUL) {
            firstFailure = result;
        }
        if (test.getUniqueId().equals(running)) {
            answerWithOutcome();
        }
    }

    private void serve() {
        Launcher junit = LauncherFactory.create(LauncherConfig.builder()
                .enableTestExecutionListenerAutoRegistration(false)
                .build());
        while (!next().test().equals(TestCommand.QUIT)) {
            int first = number.get();
            junit.execute(
                    LauncherDiscoveryRequestBuilder.request()
                            .selectors(DiscoverySelectors.selectClass(next().className()))
                            .configurationParameter("junit.jupiter.execution.parallel.enabled", "false")
                            .build(),
                    this);
            if (next().test().equals(TestCommand.END_OF_CLASS) || firstFailure != null) {
                answerWithOutcome();
            } else if (number.get() == first) {
                answer(TestReport.Kind.FAILED, "This rank has no such test: " + next().test());
            }
        }
    }

    private TestCommand next() {
        if (command == null) {
            waiting = true;
            command = TestCommand.await(commands, number.get());
            waiting = false;
        }
        return command;
    }

    private void answerWithOutcome() {
        Throwable cause =
                firstFailure == null ? null : firstFailure.getThrowable().orElse(null);
        if (firstFailure == null || cause == null) {
            answer(TestReport.Kind.PASSED, "");
        } else if (firstFailure.getStatus() == TestExecutionResult.Status.ABORTED) {
            answer(TestReport.Kind.SKIPPED, String.valueOf(cause.getMessage()));
        } else {
            answer(TestReport.Kind.FAILED, trace(cause));
        }
    }

    private void answer(TestReport.Kind kind, String text) {
        out.println(new TestReport(number.get(), rank, kind, text).line());
        number.incrementAndGet();
        command = null;
        running = null;
        firstFailure = null;
    }

    private void watch(Thread tests) {
        for (int second = 1; ; second++) {
            LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1));
            if (!waiting && Files.exists(commands.resolve(TestCommand.SHOW_STACKS))) {
                Throwable stack = new Throwable();
                stack.setStackTrace(tests.getStackTrace());
                out.println(new TestReport(
                                number.get(),
                                rank,
                                TestReport.Kind.BUSY,
                                trace(stack).replaceFirst(".*\n?", ""))
                        .line());
            } else if (rank == 0 && second % 5 == 0) {
                out.println(new TestReport(number.get(), rank, TestReport.Kind.ALIVE, "").line());
            }
        }
    }

    /** A stack trace without the frames of JUnit and of reflection. */
    private static String trace(Throwable cause) {
        StringWriter text = new StringWriter();
        cause.printStackTrace(new PrintWriter(text));
        return text.toString()
                .replaceAll(
                        "(?m)^\\s+at (org\\.junit\\.|io\\.verbena\\.junit\\.(RankMain|MpiExtension)|java\\.base/(jdk\\.internal\\.reflect|java\\.lang\\.reflect|java\\.util\\.(stream|Array|Iterator|Optional|Spliterator))).*\n",
                        "");
    }
}
