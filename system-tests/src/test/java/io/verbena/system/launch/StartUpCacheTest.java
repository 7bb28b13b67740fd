package io.verbena.system.launch;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.system.harness.Command;
import io.verbena.system.harness.Result;
import io.verbena.system.harness.Testbed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The AOT caches of a copy of the installation: used when sound, and harmless when not. */
class StartUpCacheTest {
    private static final String FROM_CACHE = "mpi.MPI source: shared objects file";
    private static final String FROM_JAR = "mpi.MPI source: file:";

    @TempDir
    Path top;

    private Path home;

    @BeforeEach
    void install() throws IOException {
        home = Files.createDirectories(top.resolve("my verbena"));
        Command.of("cp", "-a", Testbed.ROOT + "/bin", Testbed.ROOT + "/dist/target/lib", home.toString())
                .run()
                .assertHealthy();
    }

    /** Runs a job, and returns the line in which its rank says where it found the library. */
    private String origin(String... jvmOptions) {
        Result result = Command.of(home + "/bin/mpirun", "-np", "1", "java", "-Xlog:class+load")
                .with(jvmOptions)
                .with("-cp", System.getProperty("java.class.path"), Probe.class.getName(), "ring")
                .env("VERBENA_NO_BUILD", null)
                .env("VERBENA_NO_CACHE", null)
                .env("XDG_CACHE_HOME", top + "/user")
                .limit(Duration.ofMinutes(5))
                .run()
                .assertHealthy();
        assertThat(result.out()).contains(" got 0 []");
        return result.out()
                .lines()
                .filter(line -> line.contains(" mpi.MPI source"))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void isMadeOnFirstUseAndNeverBreaksAJob() throws IOException {
        // A file in the way stops even root from writing there.
        Files.createFile(home.resolve("cache"));
        Result crowd = Command.of(
                        "bash", "-c", "for n in {1..8}; do \"$0\" -np 1 \"$@\" & done; wait", home + "/bin/mpirun")
                .java(Probe.class, "ring")
                .env("VERBENA_NO_BUILD", null)
                .env("VERBENA_NO_CACHE", null)
                .env("XDG_CACHE_HOME", top + "/user")
                .env("BASH_ENV", countTraining())
                .limit(Duration.ofMinutes(5))
                .run();
        assertThat(crowd.assertHealthy().outLines()).hasSize(8);
        assertThat(top.resolve("trainings")).hasContent("once");
        assertThat(origin()).contains(FROM_CACHE);
        Path rankCache;
        try (Stream<Path> files = Files.walk(top.resolve("user"))) {
            rankCache =
                    files.filter(file -> file.endsWith("rank.aot")).findFirst().orElseThrow();
        }
        FileTime made = Files.getLastModifiedTime(rankCache);
        assertThat(origin("-XX:+UseSerialGC", "-Xmx64m")).contains(FROM_CACHE);
        for (String suitable : List.of("-Xmx40g", "-XX:StartFlightRecording=filename=" + top + "/flight.jfr")) {
            assertThat(origin(suitable)).contains(FROM_CACHE);
        }
        for (String unsuitable : List.of("-Xshare:off", "-XX:+UseZGC")) {
            assertThat(origin(unsuitable)).contains(FROM_JAR);
        }
        assertThat(Files.getLastModifiedTime(rankCache)).isEqualTo(made);

        Command alone = Command.of(
                        home + "/bin/mpijava",
                        "-Xlog:class+load",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Probe.class.getName(),
                        "ring")
                .env("VERBENA_NO_CACHE", null)
                .env("XDG_CACHE_HOME", top + "/user");
        assertThat(alone.run().assertHealthy().out()).contains(FROM_CACHE);
        Path jar = home.resolve("lib/mpi-api.jar");
        FileTime built = Files.getLastModifiedTime(jar);
        Files.setLastModifiedTime(jar, FileTime.fromMillis(0));
        assertThat(alone.run().assertHealthy().out()).contains(FROM_JAR);
        // Only its time of change differs now, as it does between hosts.
        Files.setLastModifiedTime(jar, built);
        assertThat(alone.run().assertHealthy().out()).contains(FROM_CACHE);
        Result withFile = alone.env(
                        "JDK_JAVA_OPTIONS", "@" + Files.writeString(top.resolve("options"), "-Xshare:off\r\n"))
                .run();
        assertThat(withFile.status()).as("%s", withFile).isZero();
        Files.writeString(rankCache.resolveSibling("launcher.aot"), "damaged");
        assertThat(alone.env("JDK_JAVA_OPTIONS", null).run().assertHealthy().out())
                .contains(FROM_JAR);
    }

    @Test
    void aJobRunsWhereNoCacheCanBeWritten() throws IOException {
        Files.createFile(home.resolve("cache"));
        Files.createFile(top.resolve("user"));
        assertThat(origin()).contains(FROM_JAR);
    }

    /** Returns a file for bash to read first, whose chmod notes each cache that is finished. */
    private String countTraining() throws IOException {
        return Files.writeString(
                        top.resolve("counter"),
                        "chmod() { echo once >>'" + top + "/trainings'; command chmod \"$@\"; }")
                .toString();
    }
}
