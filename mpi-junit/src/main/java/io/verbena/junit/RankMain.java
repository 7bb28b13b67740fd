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
 * The program of a test job. It runs a JUnit of its own over the class that the next {@link Order} names. Before each
 * test that JUnit asks {@link #isOrdered}, and so runs exactly the tests that the outer one does, in step with it.
 */
final class RankMain implements TestExecutionListener {
    private static @Nullable RankMain current;

    private final Path orders;
    private final int rank;
    private final PrintStream out = System.out;
    private final AtomicInteger number = new AtomicInteger();
    private volatile boolean waiting;
    private @Nullable Order order;
    private @Nullable String running;

    /** The first thing to go wrong since the last report: in the test, or in the class around it. */
    private @Nullable TestExecutionResult trouble;

    private RankMain(Path orders, int rank) {
        this.orders = orders;
        this.rank = rank;
    }

    /** Takes the directory of orders, and whether to ask for {@code THREAD_MULTIPLE}. */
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

    /** Waits for the next order, and tells whether it is to run this test. */
    boolean isOrdered(String uniqueId) {
        if (trouble == null && next().test().equals(Order.keyOf(uniqueId))) {
            running = uniqueId;
        }
        return uniqueId.equals(running);
    }

    @Override
    public void executionSkipped(TestIdentifier test, String reason) {
        if (test.getUniqueId().equals(running)) {
            answer(Report.Kind.SKIPPED, reason);
        }
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        if (trouble == null && result.getStatus() != TestExecutionResult.Status.SUCCESSFUL) {
            trouble = result;
        }
        if (test.getUniqueId().equals(running)) {
            answerWithOutcome();
        }
    }

    private void serve() {
        Launcher junit = LauncherFactory.create(LauncherConfig.builder()
                .enableTestExecutionListenerAutoRegistration(false)
                .build());
        while (!next().test().equals(Order.QUIT)) {
            int first = number.get();
            junit.execute(
                    LauncherDiscoveryRequestBuilder.request()
                            .selectors(DiscoverySelectors.selectClass(next().className()))
                            .configurationParameter("junit.jupiter.execution.parallel.enabled", "false")
                            .build(),
                    this);
            if (next().test().equals(Order.END_OF_CLASS) || trouble != null) {
                answerWithOutcome();
            } else if (number.get() == first) {
                answer(Report.Kind.FAILED, "This rank has no such test: " + next().test());
            }
        }
    }

    private Order next() {
        if (order == null) {
            waiting = true;
            order = Order.await(orders, number.get());
            waiting = false;
        }
        return order;
    }

    private void answerWithOutcome() {
        Throwable cause = trouble == null ? null : trouble.getThrowable().orElse(null);
        if (trouble == null || cause == null) {
            answer(Report.Kind.PASSED, "");
        } else if (trouble.getStatus() == TestExecutionResult.Status.ABORTED) {
            answer(Report.Kind.SKIPPED, String.valueOf(cause.getMessage()));
        } else {
            answer(Report.Kind.FAILED, trace(cause));
        }
    }

    private void answer(Report.Kind kind, String text) {
        out.println(new Report(number.get(), rank, kind, text).line());
        number.incrementAndGet();
        order = null;
        running = null;
        trouble = null;
    }

    private void watch(Thread tests) {
        for (int second = 1; ; second++) {
            LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1));
            if (!waiting && Files.exists(orders.resolve(Order.SHOW_STACKS))) {
                Throwable stack = new Throwable();
                stack.setStackTrace(tests.getStackTrace());
                out.println(new Report(
                                number.get(),
                                rank,
                                Report.Kind.BUSY,
                                trace(stack).replaceFirst(".*\n?", ""))
                        .line());
            } else if (rank == 0 && second % 5 == 0) {
                out.println(new Report(number.get(), rank, Report.Kind.ALIVE, "").line());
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
