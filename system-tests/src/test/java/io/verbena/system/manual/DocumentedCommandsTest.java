package io.verbena.system.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.verbena.system.harness.Cluster;
import io.verbena.system.harness.Command;
import io.verbena.system.harness.Testbed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Types the manual's commands as a reader would, on the first host of a cluster that has Slurm and no route out. Each
 * page gets a folder with its own Java programs and the files of {@code manual/setup.bash}, and runs from top to bottom.
 */
class DocumentedCommandsTest {
    private static final int PAGES_AT_ONCE = 3;

    /** Parts of the names of the pages to run. By default, all run. */
    private static final List<String> CHOSEN =
            List.of(System.getProperty("verbena.pages", "").split(",", -1));

    @TempDir
    Path folder;

    private static List<PagePlan> plans() {
        return Page.all().stream()
                .map(page -> PagePlan.of(page, Examples.BY_PAGE.getOrDefault(page.name(), List.of())))
                .toList();
    }

    @Test
    void everyCommandHasAnEntryAndEveryEntryACommand() {
        assertThat(plans().stream().flatMap(plan -> plan.gaps().stream())).isEmpty();
        assertThat(Page.all().stream().map(Page::name)).containsAll(Examples.BY_PAGE.keySet());
    }

    @Test
    void noCommandHidesInAnotherKindOfBlock() {
        assertThat(Page.all().stream().flatMap(page -> page.commandsInOtherBlocks().stream()))
                .as("commands that belong in an sh block")
                .isEmpty();
    }

    @Test
    void aNewCommandAndAStaleEntryAreBothNoticed() throws IOException {
        Page page = Page.read(Files.writeString(folder.resolve("page.md"), """
                Try `mpirun -np 2 Quoted.java`, or `mpirun -np N FILE`.

                ```sh
                mvn verify   # takes long
                ompi_info --new
                ```
                """));
        PagePlan plan = PagePlan.of(page, List.of(new Examples.NotRun("mvn verify", "a reason"), new Example("--old")));
        assertThat(plan.gaps())
                .extracting(gap -> gap.substring(gap.indexOf(": ") + 2))
                .containsExactly("mpirun -np 2 Quoted.java", "ompi_info --new", "--old");
    }

    @TestFactory
    Stream<DynamicTest> everyCommandDoesWhatItsPageSays() throws IOException {
        Cluster cluster = new Cluster(true);
        ExecutorService readers = Executors.newFixedThreadPool(PAGES_AT_ONCE);
        Runnable stop = () -> {
            readers.shutdownNow();
            cluster.close();
            // JUnit would warn of each link to the checkout.
            Command.of("find", folder.toString(), "-type", "l", "-delete").run();
        };
        try {
            Path files = Files.createDirectory(folder.resolve("files"));
            Path setup = Testbed.ROOT.resolve("system-tests/src/test/resources/manual/setup.bash");
            shell(cluster, files, "source \"$1\" \"$2\"")
                    .with("bash", setup.toString(), Testbed.ROOT.toString())
                    .run()
                    .assertHealthy();
            List<DynamicTest> tests = new ArrayList<>();
            for (PagePlan plan : plans()) {
                if (!plan.steps().isEmpty()
                        && CHOSEN.stream().anyMatch(plan.page().name()::contains)) {
                    tests.addAll(start(plan, cluster, files, readers));
                }
            }
            return tests.stream().onClose(stop);
        } catch (IOException | RuntimeException | AssertionError e) {
            stop.run();
            throw e;
        }
    }

    private List<DynamicTest> start(PagePlan plan, Cluster cluster, Path files, ExecutorService readers)
            throws IOException {
        Path directory = folder.resolve(plan.page().name().replace('/', '-'));
        Command.of("cp", "-a", files.toString(), directory.toString()).run().assertHealthy();
        for (Map.Entry<String, String> program : plan.page().programs().entrySet()) {
            Files.writeString(directory.resolve(program.getKey() + ".java"), program.getValue());
        }
        List<FutureTask<Void>> runs = new ArrayList<>();
        List<DynamicTest> tests = new ArrayList<>();
        for (PagePlan.Step step : plan.steps()) {
            FutureTask<Void> run = new FutureTask<>(() -> {
                run(step, cluster, directory);
                return null;
            });
            runs.add(run);
            String name = plan.page().name() + ": " + step.example().key;
            tests.add(dynamicTest(name, () -> report(name, run)));
        }
        readers.execute(() -> runs.forEach(FutureTask::run));
        return tests;
    }

    private void run(PagePlan.Step step, Cluster cluster, Path directory) throws IOException {
        Example example = step.example();
        example.requireTestBed();
        Files.writeString(directory.resolve(Example.SCRIPT_FILE), example.adapt(step.script()) + "\n");
        example.check(shell(cluster, directory, example.shellCommands()).run());
    }

    /** Surefire shows a dynamic test's number only, so a failure names its page. A skipped test stays one. */
    private static void report(String name, FutureTask<Void> run) throws Throwable {
        try {
            run.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof AssertionError failure
                    ? new AssertionError(name + "\n" + failure.getMessage(), failure)
                    : e.getCause();
        }
    }

    private Command shell(Cluster cluster, Path directory, String commands) {
        String jdk = System.getProperty("java.home");
        return cluster.onFirstHost(directory, "bash", "-e", "-o", "pipefail", "-c", commands)
                .env("PATH", Testbed.ROOT + "/bin:" + jdk + "/bin:" + System.getenv("PATH") + ":/usr/sbin")
                .env("JAVA_HOME", jdk)
                .env("TMPDIR", folder.toString())
                .env("UCX_NET_DEVICES", null)
                .limit(Duration.ofMinutes(10));
    }
}
