package io.verbena.system.install;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.mca.VerbenaVersion;
import io.verbena.system.harness.Command;
import io.verbena.system.harness.Result;
import io.verbena.system.harness.Testbed;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What mvn package makes, used as an outsider would. */
class InstallationTest {
    private static final String NAME = "verbena-" + VerbenaVersion.NUMBER;
    private static final String JDK = System.getProperty("java.home");

    @TempDir
    static Path folder;

    private static Path installation;

    @BeforeAll
    static void unpackReadOnlyUnderAPathWithASpace() throws IOException {
        Path tarball = Testbed.ROOT.resolve("dist/target/" + NAME + ".tar.gz");
        Testbed.require(Files.exists(tarball), "mvn package has not made " + tarball);
        Path parent = Files.createDirectory(folder.resolve("my tools"));
        Command.of("tar", "-xzf", tarball.toString(), "-C", parent.toString())
                .run()
                .assertHealthy();
        Command.of("chmod", "-R", "a+rX,a-w", parent.toString()).run().assertHealthy();
        Command.of("chmod", "a+rx", folder.toString()).run().assertHealthy();
        installation = parent.resolve(NAME);
        for (String command : List.of("mpirun", "ompi_info", "fabric")) {
            Files.createSymbolicLink(
                    folder.resolve(command), folder.relativize(installation.resolve("bin/" + command)));
        }
    }

    @AfterAll
    static void allowDeletion() {
        Command.of("chmod", "-R", "u+w", folder.toString()).run().assertHealthy();
    }

    /** Runs a command through its link, with a bare environment. Root gives up its power to write anywhere. */
    private static Result installed(String command, String... arguments) {
        Command line = System.getProperty("user.name").equals("root")
                ? Command.of("setpriv", "--bounding-set=-dac_override", "--inh-caps=-all")
                : Command.of();
        return line.with("env", "-i", "PATH=/usr/bin:/bin", "JAVA_HOME=" + JDK, "./" + command)
                .with(arguments)
                .in(folder)
                .run();
    }

    @Test
    void theTarballRunsAJob() {
        assertThat(List.of("LICENSE", "docs/installing.md", "etc/openmpi-mca-params.conf"))
                .allMatch(file -> Files.exists(installation.resolve(file)));
        assertThat(installed("mpirun", "-np", "2", installation + "/examples/Hello.java")
                        .assertHealthy()
                        .out())
                .contains("rank 0 of 2", "rank 1 of 2");
        for (String command : List.of("mpirun", "ompi_info", "fabric")) {
            assertThat(installed(command, "--version").assertHealthy().out())
                    .contains("Verbena", VerbenaVersion.NUMBER);
        }
    }

    @Test
    void bashCompletesOptionsAndParameters() {
        String script = """
                source "$1/etc/bash_completion.d/verbena"
                COMP_WORDS=(mpirun --hostf) COMP_CWORD=1; _verbena ./mpirun --hostf mpirun; echo "${COMPREPLY[@]}"
                _verbena ./mpirun btl_tcp_if_in --mca; echo "${COMPREPLY[@]}"
                """;
        assertThat(Command.of("bash", "-c", script, "bash", installation.toString())
                        .env("JAVA_HOME", JDK)
                        .in(folder)
                        .run()
                        .assertHealthy()
                        .outLines())
                .containsExactly("--hostfile", "btl_tcp_if_include");
    }

    @ParameterizedTest
    @ValueSource(strings = {"mpi-api", "mpi-junit"})
    void thePublicModulesHaveSourceAndJavadocJars(String module) {
        String stem = Testbed.ROOT
                .resolve(module + "/target/" + module + "-" + VerbenaVersion.NUMBER)
                .toString();
        assertThat(List.of(new File(stem + "-sources.jar"), new File(stem + "-javadoc.jar")))
                .allMatch(File::isFile);
    }

    @Test
    void anOutsideProjectBuildsAndItsShadedJarRunsBesideItsOwnLibraries() throws IOException {
        Testbed.requirePrograms("mvn");
        Path project = folder.resolve("project");
        Command.of("cp", "-r", Testbed.ROOT + "/examples/maven-project", project.toString())
                .run()
                .assertHealthy();
        Result build = Command.of("mvn", "--batch-mode", "-Dmaven.repo.local=" + repositoryWithThisBuild(), "package")
                .env("JAVA_HOME", JDK)
                .env("MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
                .in(project)
                .limit(Duration.ofMinutes(5))
                .run();
        assertThat(build.out()).contains("Tests run: 1, Failures: 0, Errors: 0, Skipped: 0", "BUILD SUCCESS");

        String jar = project + "/target/squares.jar";
        Result job = installed(
                "mpirun",
                "-np",
                "2",
                "--mca",
                "btl",
                "self,tcp",
                "--mca",
                "btl_base_verbose",
                "10",
                "java",
                "-jar",
                jar);
        assertThat(job.status()).as("%s", job).isZero();
        assertThat(job.err())
                .contains(
                        "INFO org.example.Squares - 333833500 from 2 ranks, beside netty 4.1.",
                        "INFO io.verbena.btl - component tcp")
                .doesNotContain("SLF4J", "WARNING");
        assertThat(Command.of(JDK + "/bin/java", "-jar", jar).run().err().lines())
                .singleElement()
                .asString()
                .contains("333833500 from 1 ranks");
    }

    /** Lays this build out as mvn install would, beside links to the rest of the user's repository, which stays free of it. */
    private static Path repositoryWithThisBuild() throws IOException {
        Path real = Path.of(System.getProperty("localRepository", System.getProperty("user.home") + "/.m2/repository"));
        Path repository = folder.resolve("repository");
        linkAllBut("io", real, repository);
        linkAllBut("verbena", real.resolve("io"), repository.resolve("io"));
        install("verbena", Testbed.ROOT, repository);
        try (Stream<Path> entries = Files.list(Testbed.ROOT)) {
            for (Path module : entries.filter(entry -> Files.exists(entry.resolve("pom.xml")))
                    .toList()) {
                install(module.getFileName().toString(), module, repository);
            }
        }
        return repository;
    }

    private static void linkAllBut(String exception, Path from, Path to) throws IOException {
        Files.createDirectories(to);
        try (Stream<Path> entries = Files.list(from)) {
            for (Path entry : entries.filter(path -> !path.endsWith(exception)).toList()) {
                Files.createSymbolicLink(to.resolve(entry.getFileName()), entry);
            }
        }
    }

    private static void install(String artifact, Path module, Path repository) throws IOException {
        Path target =
                Files.createDirectories(repository.resolve("io/verbena/" + artifact + "/" + VerbenaVersion.NUMBER));
        String stem = artifact + "-" + VerbenaVersion.NUMBER;
        Files.copy(module.resolve("pom.xml"), target.resolve(stem + ".pom"));
        if (Files.exists(module.resolve("target/" + stem + ".jar"))) {
            Files.copy(module.resolve("target/" + stem + ".jar"), target.resolve(stem + ".jar"));
        }
    }

    @Test
    void theBenchmarkTheTunerAndTheNetworkCheckRun(@TempDir Path output) throws IOException {
        String home = "XDG_CACHE_HOME=" + output;
        Files.writeString(folder.resolve("site"), "#!/bin/sh\nexport " + home + " VERBENA_NO_CACHE=1\nexec \"$@\"")
                .toFile()
                .setExecutable(true);
        installed(
                        "site",
                        installation + "/bench/tune",
                        "--output",
                        output + "/rules",
                        "--collectives",
                        "barrier",
                        "--batch",
                        "0",
                        "--",
                        "-np",
                        "2")
                .assertHealthy();
        assertThat(output.resolve("rules")).isNotEmptyFile();
        installed("site", installation + "/bench/check-network", "--report", output + "/report")
                .assertFailed(2, "two hosts or more");
        assertThat(installed("site", installation + "/bench/run", "--rounds", "1", "--only", "sm,farm", "cold")
                        .assertHealthy()
                        .out())
                .contains("| farm | ");
    }
}
