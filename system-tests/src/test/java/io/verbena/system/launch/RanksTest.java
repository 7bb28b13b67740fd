package io.verbena.system.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.JobFailedException;
import io.verbena.Ranks;
import io.verbena.system.harness.Command;
import io.verbena.system.harness.Result;
import io.verbena.system.harness.Running;
import io.verbena.system.harness.Testbed;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A launch from Java. The example projects show it under Maven and Gradle. */
@Timeout(300)
class RanksTest {
    private static final String JAVA = System.getProperty("java.home") + "/bin/java";
    private static final String CLASS_PATH = System.getProperty("java.class.path");
    private static final Path LIB = Testbed.ROOT.resolve("dist/target/lib");

    @TempDir
    Path folder;

    /** The jars of this class path belong to no installation. */
    private static Command plain(String scene, String... options) {
        return Command.of(JAVA).with(options).with("-cp", CLASS_PATH, SelfLaunching.class.getName(), scene);
    }

    /** Copies what a project's dependency brings, and returns the jars. */
    private List<String> library(String name) throws IOException {
        Path copy = Files.createDirectory(folder.resolve(name));
        try (Stream<Path> jars = Files.list(LIB)) {
            for (Path jar : jars.toList()) {
                if (jar.getFileName().toString().matches("(?!(mp[ij]|mpi-mpj|fabric|picocli)\\.).*\\.jar")) {
                    Files.copy(jar, copy.resolve(jar.getFileName()));
                }
            }
        }
        return Stream.of(copy.toFile().list()).map(jar -> copy + "/" + jar).toList();
    }

    @Test
    void ranksGetTheCallersOptionsAndTheirArgumentsAsTheyAre() {
        Result result = plain("describe", "-ea", "-Xmx200m", "-Dcolour=dark blue", "--enable-preview", "-Xint")
                .env("LC_ALL", "C")
                .env(
                        "JAVA_TOOL_OPTIONS",
                        "-Dshade=pale -agentlib:jdwp=transport=dt_socket,server=y,suspend=n,quiet=y,address=127.0.0.1:0")
                .run()
                .assertFailed(0);
        assertThat(result.outLines())
                .allMatch(line -> line.startsWith("got "))
                .contains(
                        "got arguments intact: true",
                        "got -ea",
                        "got -Xmx200m",
                        "got -Dcolour=dark blue",
                        "got -Dshade=pale",
                        "got --enable-preview",
                        "got --add-exports=java.base/jdk.internal.misc=ALL-UNNAMED")
                .noneMatch(line -> line.contains("jdwp") || line.contains("-Xint"));
        // The first is the caller's own line on JAVA_TOOL_OPTIONS.
        assertThat(result.err().lines().skip(1))
                .containsExactlyInAnyOrder("error of 0", "error of 1", "error of 2", "error of 3", "error of 4");
    }

    @Test
    void theFirstFailureReachesTheCallerAndIsNotPrintedToo() {
        assertThat(plain("throw").run().assertHealthy().out())
                .startsWith("failed: status 1, rank 1, ")
                .contains("java.io.IOException: the disk is on fire", "at " + SelfLaunching.class.getName());
        assertThat(plain("exit").run().assertHealthy().out()).startsWith("failed: status 7, rank 0, ");
    }

    @Test
    void killingTheCallerLeavesNothing() {
        try (Running caller = plain("hang").env("TMPDIR", folder.toString()).start()) {
            caller.awaitLines(2, "waiting");
            List<ProcessHandle> job = caller.handle().descendants().toList();
            assertThat(folder).isNotEmptyDirectory();
            caller.signal("KILL");
            Leftovers.awaitNone(caller, job, folder);
        }
    }

    @Test
    void anInterruptEndsTheJobBeforeTheCallReturns() {
        assertThat(plain("interrupt")
                        .env("TMPDIR", folder.toString())
                        .run()
                        .assertHealthy()
                        .out())
                .startsWith("interrupted true, processes 0\nfailed: status 130, rank -1");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void theBuilderRunsAnotherProgram() {
        assertThat(plain("others", "-Dword=caller", "-XX:+UseG1GC")
                        .run()
                        .assertHealthy()
                        .outLines())
                .containsExactlyInAnyOrder("got [1,0]<stdout>:typed argument builder", "got [1,1]<stderr>:self,tcp");
    }

    @Test
    void underMpirunItOnlyJoinsAndLoadsNothingOfTheLauncher() {
        Result result = Command.mpirun("-np", "3", "-Xlog:class+load")
                .java(SelfLaunching.class, "hello")
                .run()
                .assertHealthy();
        assertThat(result.outLines())
                .contains("0 of 3", "1 of 3", "2 of 3")
                .anyMatch(line -> line.contains(" io.verbena.Ranks "))
                .noneMatch(line -> line.contains(" io.verbena.launcher.") || line.contains(".LaunchedJob "));
    }

    @Test
    void misuseEndsWithItsCause() {
        assertThat(plain("twice").run().assertFailed(0, "only once").out()).startsWith("failed: status 1, rank 0");
        assertThat(plain("recurse")
                        .run()
                        .assertFailed(0, "A rank cannot run a job")
                        .out())
                .startsWith("failed: status 1");
        assertThat(plain("astray").run().out()).contains("No rank ran the body");
        plain("hello", "-Dverbena.launched=true").run().assertFailed(1, "has lost the variables");
        assertThatIllegalStateException()
                .as("it must not start the test runner")
                .isThrownBy(() -> Ranks.launch(2, new String[0], _ -> {}))
                .withMessageContaining("mainClass");
    }

    private static Ranks echo() {
        return Ranks.of(1).mainClass(SelfLaunching.Echo.class);
    }

    @Test
    void badInputIsRefused() {
        assertThatIllegalArgumentException().isThrownBy(() -> Ranks.of(0));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> echo().run("a\0b"))
                .withMessageContaining("NUL");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> echo().run("x".repeat(1 << 17)))
                .withMessageContaining("longer than");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> echo().jvmOptions("Xmx1g").run())
                .withMessageContaining("no option of the JVM");
        assertThatThrownBy(() -> echo().mpirunOptions("timeout", "5").run())
                .isInstanceOf(JobFailedException.class)
                .hasMessageContaining("\"timeout\" is no option of mpirun");
        assertThatThrownBy(() -> echo().mca("btl_tcp_eager_limit", "lots").run())
                .isInstanceOf(JobFailedException.class)
                .hasMessageContaining("btl_tcp_eager_limit must be a size");
    }

    @Test
    void outputThatCannotBeWrittenStopsTheJob() throws IOException {
        OutputStream closed = OutputStream.nullOutputStream();
        closed.close();
        assertThatThrownBy(() -> Ranks.of(1)
                        .mainClass(SelfLaunching.class)
                        .output(closed, OutputStream.nullOutputStream())
                        .run("hang"))
                .isInstanceOf(UncheckedIOException.class);
    }

    @Test
    void aClassPathMayBeLongerThanACommandAllows() throws IOException {
        String padding = IntStream.range(0, 1000)
                .mapToObj(number -> folder + "/a \\\"b\\\" " + "c".repeat(150) + number)
                .collect(Collectors.joining(":"));
        Path file = Files.writeString(folder.resolve("options"), "-cp \"" + padding + ":" + CLASS_PATH + "\"");
        assertThat(Command.of(JAVA, "@" + file, SelfLaunching.class.getName(), "hello")
                        .run()
                        .assertHealthy()
                        .outLines())
                .containsExactlyInAnyOrder("0 of 2", "1 of 2");
    }

    @Test
    void aJarsManifestHoldsInItsRanks() throws IOException {
        Manifest manifest = new Manifest();
        Attributes main = manifest.getMainAttributes();
        main.put(Attributes.Name.MANIFEST_VERSION, "1.0");
        main.put(Attributes.Name.MAIN_CLASS, SelfLaunching.class.getName());
        main.putValue("Add-Opens", "java.base/java.lang");
        main.put(
                Attributes.Name.CLASS_PATH,
                Stream.of(CLASS_PATH.split(":", -1))
                        .map(entry -> Path.of(entry).toUri().toString())
                        .collect(Collectors.joining(" ")));
        new JarOutputStream(Files.newOutputStream(folder.resolve("my app.jar")), manifest).close();
        assertThat(Command.of(JAVA, "-jar", "my app.jar", "opens")
                        .in(folder)
                        .run()
                        .assertHealthy()
                        .outLines())
                .containsExactly("open true");
    }

    @Test
    void aModuleStaysOneInItsRanks() throws IOException {
        String modules = String.join(":", library("my jars"));
        Files.writeString(folder.resolve("module-info.java"), "module app { requires io.verbena.mpi; }");
        Files.writeString(folder.resolve("Main.java"), """
                package pkg;
                public class Main {
                    public static void main(String[] args) {
                        io.verbena.Ranks.launch(1, args, world -> {
                            Module platform = ModuleLayer.boot().findModule("io.verbena.platform").orElseThrow();
                            System.out.println(Main.class.getModule() + " " + args[0] + " "
                                    + Object.class.getModule().isExported("jdk.internal.misc", platform));
                        });
                    }
                }
                """);
        Command.of(JAVA + "c", "-p", modules, "-d", "app", "module-info.java", "Main.java")
                .in(folder)
                .run()
                .assertHealthy();
        for (Command command : List.of(Command.of(JAVA, "-p", "app:my jars"), Command.bin("mpijava", "-p", "app"))) {
            assertThat(command.with("-m", "app/pkg.Main", "@word")
                            .in(folder)
                            .run()
                            .assertHealthy()
                            .outLines())
                    .containsExactly("module app @word true");
        }
    }

    @Test
    void aSourceFileLaunchesItselfAndAnInstallationLendsItsCache() throws IOException {
        Files.writeString(folder.resolve("Main.java"), """
                import io.verbena.Ranks;
                void main(String[] args) {
                    Ranks.launch(1, args, world -> IO.println("cache "
                            + java.lang.management.ManagementFactory.getRuntimeMXBean().getInputArguments()
                                    .toString().contains("-XX:AOTCache")));
                }
                """);
        Files.writeString(folder.resolve("Two.java"), """
                class Two {
                    public static void main(String[] args) {
                        io.verbena.Ranks.of(1).mainClass(Other.class).run();
                    }
                }
                class Other {
                    void main() {
                        IO.println("the other class");
                    }
                }
                """);
        assertThat(source(Command.of(JAVA, "-cp", String.join(":", library("jars")), "Main.java")))
                .isEqualTo("cache false");
        assertThat(source(Command.bin("mpijava", "Main.java"))).isEqualTo("cache true");
        assertThat(source(Command.of(JAVA, "-cp", LIB + "/mpi.jar", "Two.java")))
                .isEqualTo("the other class");
    }

    private String source(Command command) {
        return command.in(folder).run().assertHealthy().out().strip();
    }
}
