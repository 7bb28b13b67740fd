package io.verbena.system.launch;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.system.harness.Command;
import io.verbena.system.harness.Result;
import io.verbena.system.harness.Testbed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The forms of a Java program, and the scripts in bin/. */
class CommandsTest {
    private static final String[] AWKWARD = {"é ü", "", "-np", "--", "@file", "${user.home}", "$(id) 'x' \"y\" *"};

    @TempDir
    static Path directory;

    @BeforeAll
    static void writeProgram() throws IOException {
        Files.createDirectories(directory.resolve("demo"));
        Files.writeString(
                directory.resolve("demo/Words.java"),
                "package demo; class Words { static String of(String[] a) { return java.util.List.of(a).toString(); } }");
        Files.writeString(directory.resolve("demo/Show.java"), """
                package demo;
                import mpi.MPI;
                public class Show {
                    public static void main(String[] a) throws Exception {
                        MPI.Init(a);
                        System.out.println(MPI.COMM_WORLD.getSize() + " " + System.getProperty("p") + " " + Words.of(a));
                        MPI.Finalize();
                    }
                }
                """);
        Command.bin("mpijavac", "-d", "my classes", "demo/Show.java")
                .in(directory)
                .run()
                .assertHealthy();
        Command.of(
                        System.getProperty("java.home") + "/bin/jar",
                        "cfe",
                        "show.jar",
                        "demo.Show",
                        "-C",
                        "my classes",
                        ".")
                .in(directory)
                .run()
                .assertHealthy();
        Files.writeString(directory.resolve("options"), "# mine\r\n-Dp=1\r\n-cp \"my classes\"\r\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "java,-Dp=1,-cp,my classes,demo.Show",
                "-Dp=1,-Xmx64m,demo/Show.java",
                "java,-Dp=1,-jar,show.jar",
                "-Dp=1,show.jar",
                "java,@options,demo.Show"
            })
    void everyFormGetsItsOptionsAndArgumentsInTheCLocale(String words) throws IOException {
        // A script holds the arguments, since this JVM may itself be in the C locale.
        String quoted = Stream.concat(Stream.of(words.split(",")), Stream.of(AWKWARD))
                .map(word -> "'" + word.replace("'", "'\\''") + "'")
                .collect(Collectors.joining(" "));
        Files.writeString(directory.resolve("run"), "exec \"$1\" -np 2 " + quoted);
        Result result = Command.of("sh", "run", Testbed.bin("mpirun"))
                .env("LC_ALL", "C")
                .env("JAVA_HOME", null)
                .in(directory)
                .run();
        assertThat(result.assertHealthy().outLines())
                .containsExactly("2 1 " + List.of(AWKWARD), "2 1 " + List.of(AWKWARD));
    }

    @Test
    void ranksGetTheParallelCollectorUnlessTheUserChooses(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("options"), "-XX:+UseG1GC");
        Map.of("-Dmail=a@b", "Parallel", "-XX:+UseSerialGC", "Serial", "@" + file, "G1")
                .forEach((option, collector) -> assertThat(
                                Command.mpirun("-np", "1", "java", option, "-Xlog:gc", "--version")
                                        .run()
                                        .out())
                        .contains("Using " + collector));
    }

    @Test
    void aJvmThatARankStartsIsAJobOfItsOwn() {
        assertThat(Command.mpirun("-np", "2")
                        .java(Probe.class, "start-jvm")
                        .run()
                        .assertHealthy()
                        .outLines())
                .hasSize(3)
                .allMatch(line -> line.matches("rank 0 on .* got 0 .*"));
    }

    @Test
    void mpijavaRunsOneProcess() {
        assertThat(Command.bin("mpijava", "-Dp=2", "show.jar", "a b", "")
                        .in(directory)
                        .run()
                        .assertHealthy()
                        .out())
                .isEqualTo("1 2 [a b, ]\n");
    }

    @Test
    void theScriptsLeaveTheUsersVariablesAlone() {
        Command command = Command.mpirun("-np", "1", "sh", "-c", "echo $name $root $lib $cached");
        List.of("name", "root", "lib", "cached").forEach(variable -> command.env(variable, "my-" + variable));

        assertThat(command.run().assertHealthy().out()).isEqualTo("my-name my-root my-lib my-cached\n");
    }

    @Test
    void onlyRanksTakeOptionsFromTheEnvironment() {
        Result result = Command.mpirun("-np", "1", "--report-transports", "show.jar")
                .env("JAVA_TOOL_OPTIONS", "-XX:+UseParallelGC -Dp=3")
                .in(directory)
                .run();
        assertThat(result.out()).matches("rank 0 host \\S+ pml ob1 btl self\\S*\n1 3 \\[]\n");
        assertThat(result.err()).containsOnlyOnce("Picked up");
    }

    @Test
    void aPartsOwnClassPathBeatsTheJobs() {
        Command.mpirun("-np", "1", "-x", "CLASSPATH=my classes", "java", "demo.Show", ":", "-np", "1", "show.jar")
                .env("CLASSPATH", "elsewhere")
                .in(directory)
                .run()
                .assertHealthy();
    }

    @Test
    void aPreloadedProgramIsLookedForLikeAnyOther(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("echo"), "#!/bin/sh\necho wrong\n")
                .toFile()
                .setExecutable(true);

        assertThat(Command.mpirun("-np", "1", "--preload-binary", "echo", "right")
                        .in(folder)
                        .run()
                        .assertHealthy()
                        .out())
                .isEqualTo("right\n");
    }

    @Test
    void aSourceThatDoesNotCompileIsReportedOnce() throws IOException {
        Files.writeString(directory.resolve("Bad.java"), "void main() { nothing(); }");
        Result result =
                Command.mpirun("-np", "4", "Bad.java").in(directory).run().assertFailed(1, "Bad.java:1");
        assertThat(result.err()).containsOnlyOnce("cannot find symbol");
    }

    @Test
    void anInstallationWorksThroughALinkUnderAPathWithSpaces(@TempDir Path top) throws IOException {
        Path home = Files.createDirectories(top.resolve("bin/my verbena"));
        Command.of("cp", "-a", Testbed.ROOT + "/bin", Testbed.ROOT + "/dist/target/lib", home.toString())
                .run()
                .assertHealthy();
        Path link = Files.createSymbolicLink(top.resolve("run"), Path.of("bin/my verbena/bin/mpiexec"));
        assertThat(Command.of(link.toString(), "-np", "1", "show.jar")
                        .in(directory)
                        .run()
                        .assertHealthy()
                        .out())
                .isEqualTo("1 null []\n");
    }

    @Test
    void aCheckoutIsBuiltOnlyWhenASourceIsNewer(@TempDir Path checkout) throws IOException {
        Files.createDirectories(checkout.resolve("dist"));
        Files.createDirectories(checkout.resolve("tools"));
        Path source =
                Files.createDirectories(checkout.resolve("btl-sm/src/main")).resolve("A.java");
        Files.createFile(source);
        Files.createFile(checkout.resolve("pom.xml"));
        Files.writeString(
                        checkout.resolve("tools/mvn"),
                        "#!/bin/sh\necho built >>builds\ncp -r \"$LIB\" dist/target\ntouch dist/target/lib/.built\n")
                .toFile()
                .setExecutable(true);
        Command.of("cp", "-a", Testbed.ROOT + "/bin", checkout.toString()).run().assertHealthy();
        Command version = Command.of(checkout + "/bin/mpirun", "--version")
                .env("VERBENA_NO_BUILD", null)
                .env("LIB", Testbed.ROOT + "/dist/target/lib")
                .env("PATH", checkout + "/tools:" + System.getenv("PATH"));
        assertThat(version.run().assertHealthy().out()).startsWith("mpirun (Verbena) ");
        version.run().assertHealthy();
        assertThat(checkout.resolve("builds")).hasContent("built");
        Files.writeString(source, "changed");
        version.run().assertHealthy();
        assertThat(checkout.resolve("builds")).hasContent("built\nbuilt");
    }

    @Test
    void saysWhenTheJdkWillNotDo() {
        Command.mpirun("--help")
                .env("VERBENA_JAVA_HOME", directory.toString())
                .run()
                .assertFailed(1, "no JDK 25", "Fix:");
    }
}
