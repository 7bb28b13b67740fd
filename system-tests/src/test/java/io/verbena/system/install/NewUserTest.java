package io.verbena.system.install;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.system.harness.Command;
import io.verbena.system.harness.Result;
import io.verbena.system.harness.Testbed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Types the commands of the pages on installing, launching and testing, as one who has only the repository's URL. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class NewUserTest {
    private static final String INSTALLING = "docs/installing.md";
    private static final String JDK = System.getProperty("java.home");
    private static final String HOME = System.getProperty("user.home");
    private static final Path GRADLE =
            Path.of(System.getenv().getOrDefault("XDG_CACHE_HOME", HOME + "/.cache"), "verbena-gradle/bin/gradle");

    /** For a namespace of the test's own. */
    private static final String HIDE_JDKS = """
            for place in "$JAVA_HOME" /usr/lib/jvm /usr/lib64/jvm /usr/java; do
                [ ! -d "$place" ] || mount -t tmpfs none "$place"
            done
            unset JAVA_HOME VERBENA_JAVA_HOME CONDA_PREFIX SDKMAN_DIR
            """;

    @TempDir
    static Path folder;

    private static Path clone;
    private static Path repository;
    private static String url;
    private static boolean installed;

    /** Publishes the working tree, so that changes are tested before they are committed. */
    @BeforeAll
    static void publish() throws IOException {
        Testbed.requirePrograms("git", "mvn");
        Command.of("bash", "-ec", """
                        git init --quiet --bare "$0"
                        export GIT_DIR=$0 GIT_WORK_TREE=$PWD
                        git add --all
                        git -c user.name=test -c user.email=test@localhost -c commit.gpgsign=false commit --quiet -m test
                        """, folder + "/origin.git")
                .in(Testbed.ROOT)
                .run()
                .assertFailed(0);
        url = "file://" + folder + "/origin.git";
        clone = folder.resolve("verbena");
        // Links to all that the user's own repository has, which stays free of this build.
        Path real = Path.of(System.getProperty("localRepository", HOME + "/.m2/repository"));
        repository = folder.resolve("repository");
        linkAllBut("io", real, repository);
        linkAllBut("verbena", real.resolve("io"), repository.resolve("io"));
    }

    private static void linkAllBut(String exception, Path from, Path to) throws IOException {
        Files.createDirectories(to);
        try (Stream<Path> entries = Files.list(from)) {
            for (Path entry : entries.filter(path -> !path.endsWith(exception)).toList()) {
                Files.createSymbolicLink(to.resolve(entry.getFileName()), entry);
            }
        }
    }

    /** JUnit would warn of each link that leaves its folder. */
    @AfterAll
    static void removeLinks() {
        Command.of("find", folder.toString(), "-type", "l", "-delete").run().assertHealthy();
    }

    private static Command shell(Path directory, String script, String... wrapper) {
        return Command.of(wrapper)
                .with("bash", "-ec", script)
                .in(directory)
                .env("JAVA_HOME", JDK)
                .env("PATH", JDK + "/bin:" + clone + "/bin:" + System.getenv("PATH"))
                .env("MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseParallelGC -Dmaven.repo.local=" + repository)
                .env("VERBENA_NO_BUILD", null)
                // Making it would double the time of each build. StartUpCacheTest covers it.
                .env("VERBENA_NO_CACHE", "1")
                .limit(Duration.ofMinutes(10));
    }

    private static Command withNoJdk(String script) {
        Testbed.requireRoot();
        return shell(folder, HIDE_JDKS + script, "unshare", "--mount")
                .env("HOME", folder + "/home")
                .env(
                        "MAMBA_ROOT_PREFIX",
                        System.getenv().getOrDefault("MAMBA_ROOT_PREFIX", HOME + "/.local/share/mamba"));
    }

    private static Path installedClone() throws IOException {
        if (!Files.exists(clone)) {
            shell(folder, "git clone " + url + " verbena").run().assertFailed(0);
        }
        if (!installed) {
            shell(clone, Pages.script(INSTALLING, "--also-make install")).run().assertFailed(0);
            installed = true;
        }
        return clone;
    }

    @Order(1)
    @ParameterizedTest
    @CsvSource({"12, micromamba create", "13, apt install"})
    void withNoJdkTheErrorGivesTheManualsCommand(String debian, String command) throws IOException {
        Files.writeString(folder.resolve("os-release"), "ID=debian\nVERSION_ID=\"" + debian + "\"\n");
        withNoJdk("mount --bind os-release /etc/os-release; \"$MPIRUN\" --version")
                .env("MPIRUN", Testbed.bin("mpirun"))
                .run()
                .assertFailed(1, "needs JDK 25", Pages.script(INSTALLING, command));
    }

    @Order(2)
    @Test
    void withThatJdkACloneRunsTheReadmesFirstJobAndProgram() throws IOException {
        Testbed.requirePrograms("micromamba");
        Path program = Pages.saveProgram(Pages.blocks("README.md", "java").getFirst(), folder);
        withNoJdk(Pages.script(INSTALLING, "micromamba create")).run().assertFailed(0);
        assertThat(withNoJdk(Pages.script(INSTALLING, "git clone").replace("URL", url))
                        .run()
                        .assertFailed(0)
                        .out())
                .contains("rank 0 of 4", "rank 3 of 4");
        Files.writeString(folder.resolve("Jdk.java"), "void main() { IO.print(System.getProperty(\"java.home\")); }");
        assertThat(withNoJdk("verbena/bin/mpirun -np 1 Jdk.java")
                        .run()
                        .assertHealthy()
                        .out())
                .endsWith("/home/.jdks/25/lib/jvm");
        for (String arguments : new String[] {String.join(" ", Pages.firstJob(clone)), "-np 4 " + program}) {
            assertThat(withNoJdk("verbena/bin/mpirun " + arguments)
                            .run()
                            .assertHealthy()
                            .out())
                    .isNotEmpty();
        }
    }

    @Test
    void theMavenExampleRunsItsTestsAndLaunchesBesideItsOwnLibraries() throws IOException {
        Result result = shell(installedClone(), Pages.script(INSTALLING, "exec:java"))
                .run()
                .assertFailed(0);
        assertThat(result.out()).contains("Tests run: 2, Failures: 0, Errors: 0, Skipped: 0");
        // From a test, from inside Maven's JVM, from the shaded jar, and under mpirun.
        assertThat((result.out() + result.err()).lines().filter(line -> line.contains("Squares - ")))
                .map(line -> line.replaceFirst(".*INFO org.example.Squares - (.*), beside netty 4\\.1\\..*", "$1"))
                .containsExactlyInAnyOrder(
                        "333833500 from 4 ranks",
                        "333833500 from 4 ranks",
                        "333833500 from 4 ranks",
                        "333833500 from 2 ranks");

        Path project = clone.resolve("examples/maven-project");
        shell(project, "mvn --quiet exec:java -Dlast=10").run().assertFailed(0, " 385 from 4 ranks");
        assertThat(shell(project, "java -jar target/squares.jar").run().err().lines())
                .as("no warning of any JVM")
                .hasSize(1);
        assertThat(shell(project, "mpirun -np 2 --mca btl self,tcp --mca btl_base_verbose 10 target/squares.jar")
                        .run()
                        .assertFailed(0, "INFO io.verbena.btl - component tcp")
                        .err())
                .doesNotContain("SLF4J", "WARNING");
    }

    @Test
    void theGradleExampleRunsItsTestsAndLaunches() throws IOException {
        Testbed.require(Files.exists(GRADLE), "testbed/conda-package gradle 9.1 has not installed Gradle");
        Path home = Files.createDirectory(folder.resolve("gradle"));
        Files.writeString(home.resolve("gradle.properties"), """
                org.gradle.daemon=false
                org.gradle.jvmargs=-XX:TieredStopAtLevel=1 -XX:+UseParallelGC
                systemProp.maven.repo.local=""" + repository);
        Result result = shell(installedClone(), Pages.script(INSTALLING, "gradle --project-dir"))
                .env("PATH", System.getenv("PATH") + ":" + GRADLE.getParent())
                .env("GRADLE_USER_HOME", home.toString())
                .run()
                .assertFailed(0);
        assertThat(result.out())
                .contains("everyRankGetsTheSum(World) PASSED", "runsToItsEnd() PASSED", "\n333833500 from 4 ranks\n");
        assertThat(result.err()).doesNotContain("WARNING");
    }

    @Test
    void theManualsPomRunsTheManualsTestOnEveryRank() throws IOException {
        installedClone();
        Path project = folder.resolve("app");
        Path tests = Files.createDirectories(project.resolve("src/test/java"));
        Files.writeString(
                project.resolve("pom.xml"), Pages.blocks(INSTALLING, "xml").getFirst());
        String test = Pages.blocks("docs/testing.md", "java").getFirst();
        Pages.saveProgram(test, tests);
        Pages.saveProgram(test.replace("SumTest", "WrongTest").replace("ranks = 4", "ranks = 2"), tests);
        assertThat(shell(project, Pages.script("docs/testing.md", "mvn test"))
                        .run()
                        .assertFailed(1)
                        .out())
                .contains("Tests run: 2, Failures: 1, Errors: 0, Skipped: 0", "expected: <6> but was: <1>")
                .doesNotContain("SumTest.addsTheRanks");
    }

    @Test
    void theProgramsThatLaunchThemselvesRun() throws IOException {
        String page = "docs/launching.md";
        for (String source : Pages.blocks(page, "java")) {
            Pages.saveProgram(source, installedClone());
        }
        // The page takes a clone that has been built.
        shell(clone, "mpirun --version").run().assertHealthy();
        assertThat(shell(clone, String.join("", Pages.blocks(page, "sh")))
                        .run()
                        .assertHealthy()
                        .outLines())
                .startsWith("4 ranks are here", "2 ranks are here", "Rank 0 of 1 solves the small case")
                .contains("Rank 1 of 2 solves the small case")
                .hasSize(5);
    }

    @Test
    void aModuleCompilesAndRuns() throws IOException {
        Path sources = Files.createDirectories(installedClone().resolve("src/pkg"));
        Files.writeString(
                sources.resolve("Main.java"),
                "package pkg;\n"
                        + Pages.blocks("docs/launching.md", "java").getFirst().replace("Count", "Main"));
        assertThat(shell(clone, Pages.script(INSTALLING, "module-info.java"))
                        .run()
                        .assertHealthy()
                        .outLines())
                .containsExactly("4 ranks are here");
    }
}
