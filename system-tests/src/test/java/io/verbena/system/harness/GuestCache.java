package io.verbena.system.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mpi.MPI;
import mpi.MPIException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** An AOT cache that holds JUnit too. Loading that takes the emulated ranks of a test class longer than all their tests. */
final class GuestCache {
    private static final String STEM = Testbed.ROOT + "/system-tests/target/guest-"
            + ProcessHandle.current().pid();

    static final String FILE = STEM + ".aot";

    /** A training run may load no class from a folder. */
    private static final String TRAINING_JAR = STEM + ".jar";

    /** The guest has another processor than the one that trains. */
    static final List<String> JVM_OPTIONS = List.of("-XX:-AOTAdapterCaching", "-XX:-AOTStubCaching");

    private static boolean made;

    private GuestCache() {}

    /** A cache serves only the jars that come before the first folder, so this puts the folders last for every job. */
    static void putJarsFirst() {
        System.setProperty("java.class.path", entries(true) + ":" + TRAINING_JAR + ":" + entries(false));
    }

    private static String entries(boolean jars) {
        return Stream.of(System.getProperty("java.class.path").split(":"))
                .filter(entry -> entry.endsWith(".jar") == jars)
                .collect(Collectors.joining(":"));
    }

    static synchronized void make() {
        if (made) {
            return;
        }
        new File(FILE).deleteOnExit();
        new File(TRAINING_JAR).deleteOnExit();
        String classFile = Training.class.getName().replace('.', '/') + ".class";
        String folder = Testbed.ROOT + "/system-tests/target/test-classes";
        assertThat(ToolProvider.findFirst("jar")
                        .orElseThrow()
                        .run(
                                System.out,
                                System.err,
                                "cf",
                                TRAINING_JAR,
                                "-C",
                                folder,
                                classFile,
                                "-C",
                                folder,
                                classFile.replace("$Training", "")))
                .isZero();
        // mpirun ends the class path with the working directory.
        File empty = new File(STEM);
        assertThat(empty.mkdir()).isTrue();
        empty.deleteOnExit();
        Result training = Command.mpirun("-np", "1", "java", "-ea")
                .with(Guest.JVM_OPTIONS.toArray(String[]::new))
                .with(JVM_OPTIONS.toArray(String[]::new))
                .with("-XX:AOTCacheOutput=" + FILE, "-cp", entries(true), Training.class.getName())
                .in(empty.toPath())
                .run();
        assertThat(new File(FILE)).as("%s", training).exists();
        made = true;
    }

    /** Does what a rank does before and in its first test. Surefire leaves nested classes alone. */
    static final class Training {
        public static void main(String[] arguments) throws MPIException {
            MPI.InitThread(arguments, MPI.THREAD_MULTIPLE);
            LauncherFactory.create()
                    .execute(LauncherDiscoveryRequestBuilder.request()
                            .selectors(DiscoverySelectors.selectClass(Training.class))
                            .build());
            MPI.Finalize();
        }

        @Test
        void usesTheCommonAssertions() throws MPIException {
            int[] sum = {1};
            MPI.COMM_WORLD.allReduce(sum, 1, MPI.INT, MPI.SUM);
            assertThat(sum).containsExactly(1);
            assertThat(List.of(MPI.COMM_WORLD.getName())).as("names").contains("MPI_COMM_WORLD");
            assertThatThrownBy(() -> List.of().getFirst()).isInstanceOf(RuntimeException.class);
        }

        @ParameterizedTest
        @ValueSource(ints = 1)
        void takesAParameter(int size) throws MPIException {
            assertThat(MPI.COMM_WORLD.getSize()).isEqualTo(size);
        }
    }
}
