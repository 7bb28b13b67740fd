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
import java.util.List;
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
        assertThat(installed("mpirun", "-np", "4", installation + "/examples/Hello.java")
                        .assertHealthy()
                        .out())
                .contains("rank 0 of 4", "rank 3 of 4");
        for (String command : List.of("mpirun", "ompi_info", "fabric")) {
            assertThat(installed(command, "--version").assertHealthy().out())
                    .contains("Verbena", VerbenaVersion.NUMBER);
        }
    }

    @Test
    void theTarballRunsTheReadmesFirstJobAndProgram() throws IOException {
        assertThat(installed("mpirun", Pages.firstJob(installation))
                        .assertHealthy()
                        .out())
                .isNotEmpty();
        Path program = Pages.saveProgram(Pages.blocks("README.md", "java").getFirst(), folder);
        assertThat(installed("mpirun", "-np", "4", program.toString())
                        .assertHealthy()
                        .out())
                .isNotEmpty();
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
