package io.verbena.system.compat;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.system.harness.Cluster;
import io.verbena.system.harness.Command;
import io.verbena.system.harness.Result;
import io.verbena.system.harness.Testbed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How programs and scripts for MPJ Express and for Open MPI are built and started. */
class OldProgramsTest {
    private static final String OLD = """
        import mpi.*;
        public class Old {
            public static void main(String[] all) {
                String[] own = MPI.Init(all);
                System.out.println(all[0] + "/" + all[1] + " " + Helper.sum() + " " + String.join("|", own) + System.getProperty("x", ""));
                MPI.Finalize();
            }
        }
        """;

    /** It holds the only calls that tell the API, and in words that no guess from the text would find. */
    private static final String HELPER = """
        class Helper {
            static int sum() {
                var world = mpi.MPI.COMM_WORLD;
                int[] sum = {world.Rank() + 1};
                world.Allreduce(sum, 0, sum, 0, 1, mpi.MPI.INT, mpi.MPI.SUM);
                return sum[0];
            }
        }
        """;

    @TempDir
    Path directory;

    @BeforeEach
    void writeSources() throws IOException {
        Files.writeString(directory.resolve("Old.java"), OLD);
        Files.writeString(directory.resolve("Helper.java"), HELPER);
    }

    private Command script(String text) {
        return Command.of("bash", "-ec", text)
                .in(directory)
                .env("MPJ_HOME", Testbed.ROOT.toString())
                .env(
                        "PATH",
                        Testbed.ROOT + "/bin:" + System.getProperty("java.home") + "/bin:" + System.getenv("PATH"));
    }

    private List<String> lines(String script) {
        return script(script).run().assertHealthy().outLines();
    }

    @Test
    void ourCommandsFindTheApi() {
        assertThat(lines("mpirun -np 2 Old.java a")).containsExactlyInAnyOrder("0/2 3 a", "1/2 3 a");
        assertThat(
                        lines(
                                "mpijavac -d out *.java; jar -cfe app.jar Old -C out .; mpirun -np 1 java -cp app.jar Old b; mpirun -np 1 app.jar 0 0 native c; mpijava -cp out Old d"))
                .containsExactly("0/1 1 b", "0/0 1 c", "0/1 1 d");
    }

    @Test
    void aFlagNamesItWhereTheCodeHidesIt() throws IOException {
        Files.writeString(
                directory.resolve("Hidden.java"),
                "class Hidden { void main(String[] a) throws Exception { Class.forName(\"Old\").getMethod(\"main\", a.getClass()).invoke(null, (Object) a); } }");
        assertThat(lines("mpijavac --api mpj *.java; mpirun --api MPJ -np 1 java Hidden; mpijava --api mpj Hidden"))
                .containsExactly("0/1 1 ", "0/1 1 ");
        script("mpijavac --api openmpi *.java").run().assertFailed(1, "Rank()");
    }

    @Test
    void aScriptForMpjExpressRuns() {
        assertThat(lines("""
            javac -cp .:$MPJ_HOME/lib/mpj.jar *.java
            mkdir elsewhere; cd elsewhere
            printf '\\xef\\xbb\\xbf# ours\\r\\n\\r\\n\\tlocalhost \\r\\n' >machines
            mpjboot machines >/dev/null
            mpjrun.sh -np 3 -dev niodev -dport 10050 -Dx=! -wdir .. -cp $MPJ_HOME/lib/mpj.jar Old 'a b' : -np
            mpjhalt machines >/dev/null
            """)).containsExactlyInAnyOrder("0/3 6 a b|:|-np!", "1/3 6 a b|:|-np!", "2/3 6 a b|:|-np!");
        script("echo 'a b' >machines; mpjrun.sh -dev hybdev Old").run().assertFailed(1, "machines, line 1");
        script("mpjrun.sh -dev nothing Old").run().assertFailed(1, "no device");
    }

    @Test
    void theMachinesGetEqualBlocksOfRanks() {
        try (Cluster cluster = new Cluster(false)) {
            script("mpijavac *.java; printf 'n2\\nn3\\n' >hosts").run().assertHealthy();
            Result result = cluster.onFirstHost(
                            directory,
                            Testbed.bin("mpjrun.sh"),
                            "-np",
                            "3",
                            "-dev",
                            "niodev",
                            "-machinesfile",
                            "hosts",
                            "--mca",
                            "mpi_report_transports",
                            "1",
                            "Old")
                    .run()
                    .assertHealthy();
            assertThat(result.out()).contains("rank 0 host n2", "rank 1 host n2", "rank 2 host n3", "2/3 6");
        }
    }

    @Test
    void eachJarServesPlainJava() {
        String java = "java --enable-native-access=ALL-UNNAMED -cp .:$MPJ_HOME/lib/";
        assertThat(lines("javac -cp $MPJ_HOME/lib/mpj.jar *.java; " + java + "mpj.jar Old 0 1 smpdev e"))
                .containsExactly("0/1 1 e");
        assertThat(lines("javac -cp $MPJ_HOME/lib/mpi.jar -d . $MPJ_HOME/examples/Hello.java; " + java
                        + "mpi.jar Hello"))
                .singleElement()
                .asString()
                .contains("0 of 1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "System.exit(0);"})
    void ranksMayEndWithoutFinalizeIfTheUserAllows(String ending) throws IOException {
        Files.writeString(directory.resolve("Early.java"), """
            import mpi.*;
            void main() throws Exception {
                MPI.Init(new String[0]);
                int[] value = {7 - MPI.COMM_WORLD.getRank()};
                Thread.sleep(500L * MPI.COMM_WORLD.getRank());
                MPI.COMM_WORLD.bcast(value, 1, MPI.INT, 0);
                IO.println(value[0]);
            """ + ending + "}");
        assertThat(lines("mpirun -np 2 --mca orte_allowed_exit_without_sync 1 Early.java"))
                .containsExactly("7", "7");
        script("mpirun -np 2 Early.java").run().assertFailed(1, "without calling MPI.Finalize()");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "if (rank == 1) return;|1|deadlock",
                "if (rank == 1) System.exit(3);|3|status 3",
                "MPI.Errorhandler_set(MPI.ERRORS_ARE_FATAL); try { MPI.COMM_WORLD.Probe(9, 0); } catch (MPIException e) {}|6|no rank 9"
            })
    void aRankThatGivesUpEndsTheJob(String failure, int status, String text) throws IOException {
        Files.writeString(
                directory.resolve("Quits.java"),
                "import mpi.*; void main(String[] a) { MPI.Init(a); int rank = MPI.COMM_WORLD.Rank(); " + failure
                        + " MPI.COMM_WORLD.Recv(new Object[1], 0, 1, MPI.OBJECT, 1, 0); }");
        script("mpirun -np 2 Quits.java").run().assertFailed(status, text);
    }
}
