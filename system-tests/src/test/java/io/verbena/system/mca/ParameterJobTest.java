package io.verbena.system.mca;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.mca.Settings;
import io.verbena.mca.SettingsLoader;
import io.verbena.mca.catalog.StartUpCheck;
import io.verbena.system.harness.Command;
import io.verbena.system.harness.Result;
import io.verbena.system.harness.Testbed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import mpi.MPI;
import mpi.MPIException;
import mpi.tool.Tool;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Settings and components, as whole jobs see them. */
class ParameterJobTest {
    @TempDir
    Path home;

    /** Sends to the next rank and to itself, checks what arrives, and prints a counter of rank 0. */
    public static final class Traffic {
        private Traffic() {}

        public static void main(String[] args) throws MPIException, IOException {
            MPI.Init(args);
            int rank = MPI.COMM_WORLD.getRank();
            int size = MPI.COMM_WORLD.getSize();
            int[] sent = new Random(1).ints(25_000).toArray();
            for (int step = 0; step < 2; step++) {
                int[] received = new int[sent.length];
                MPI.COMM_WORLD.sendRecv(
                        sent,
                        sent.length,
                        MPI.INT,
                        (rank + step) % size,
                        0,
                        received,
                        sent.length,
                        MPI.INT,
                        (rank + size - step) % size,
                        0);
                if (!Arrays.equals(sent, received)) {
                    throw new AssertionError("wrong data");
                }
            }
            if (rank == 0 && args.length > 0) {
                System.out.println(Tool.performanceVariable(args[0]).read(1));
            }
            // A library that is loaded shows in the process's mappings.
            Files.readAllLines(Path.of("/proc/self/maps")).stream()
                    .filter(line -> line.matches(".*(ucx|libuc[cmpst]|ibverbs|rdmacm)[^/]*\\.so.*"))
                    .forEach(System.out::println);
            MPI.Finalize();
        }
    }

    private Command mpirun(String... arguments) {
        return Command.mpirun("-np", "2").with(arguments).env("HOME", home.toString());
    }

    private Path userFile(String text) throws IOException {
        return Files.writeString(
                Files.createDirectories(home.resolve(".openmpi")).resolve("mca-params.conf"), text);
    }

    @Test
    void aSharedFileGivesOneWarningAndOneListing() throws IOException {
        Path file =
                userFile("btl = sm\r\nmtl = ^ofi\r\nbtl_tcp_if_inclde = lo\r\nbtl_sm_eager_limit = \"1k\" # small\r\n");
        Result result = mpirun("--mca", "mpi_show_mca_params", "file,enviro")
                .env("OMPI_MCA_pml", "ob1")
                .java(Traffic.class)
                .run();

        assertThat(result.status()).as("%s", result).isZero();
        assertThat(result.err())
                .containsOnlyOnce("The nearest name is btl_tcp_if_include")
                .containsOnlyOnce("] btl_sm_eager_limit=1024 (file (" + file + ":4))")
                .contains("] pml=ob1 (environment)", "] mpi_show_mca_params=file,enviro (command line)")
                .doesNotContain("mtl", "(default)");
    }

    @Test
    void aListingInAFileCanBeReadBack() {
        String file = home + "/listing";
        Map<String, String> values = Map.of(
                "plm_rsh_agent",
                "ssh : rsh",
                "plm_rsh_args",
                "-o 'ProxyCommand=a \"b # c\"'",
                "plm_slurm_args",
                "-J \"a\"");
        Map<String, String> given = new HashMap<>(values);
        given.putAll(Map.of("mpi_show_mca_params", "all", "mpi_show_mca_params_file", file));
        StartUpCheck.run(Settings.of(given));

        assertThat(new SettingsLoader(Map.of(), new Properties())
                        .tune(file)
                        .load()
                        .winners())
                .filteredOn(setting -> setting.source().isFile())
                .map(setting -> Map.entry(setting.name(), setting.text()))
                .containsExactlyInAnyOrderElementsOf(values.entrySet());
    }

    @Test
    void aBadValueStopsMpirunAndAPlainJvm() throws IOException {
        Path file = userFile("\nbtl_tcp_eager_limit = lots");
        mpirun().java(Traffic.class).run().assertFailed(1, file + ":2", "\"lots\"", "a size");
        Command.bin(
                        "mpijava",
                        "-Dompi.mca.btl=tcp,^sm",
                        "-Dompi.mca.mca_base_param_files=none",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Traffic.class.getName())
                .run()
                .assertFailed(1, "-Dompi.mca.btl", "\"tcp,^sm\"");
    }

    @Test
    void whatIsExcludedIsNotLoaded() throws IOException {
        // The counter comes through MPI_T, which loads every declaration.
        Result result = mpirun("--mca", "btl", "self,sm")
                .with("java", "-Xlog:class+load:file=" + home + "/classes-%p.log")
                .with("-cp", System.getProperty("java.class.path"), Traffic.class.getName(), "btl_sm_bytes_sent")
                .run();

        assertThat(result.assertHealthy().outLines()).containsExactly("100000");
        try (Stream<Path> logs = Files.list(home)) {
            assertThat(logs.filter(log -> log.toString().endsWith(".log")))
                    .hasSize(2)
                    .allSatisfy(
                            log -> assertThat(Files.readAllLines(log))
                                    .anyMatch(line -> line.contains("] io.verbena.btl.sm."))
                                    .noneMatch(
                                            line -> line.matches(
                                                    ".*] (\\S*\\.(TcpAcceptor|NativeVerbs|Openib|Offload\\w*|UccContext) |org\\.openucx\\.).*")));
        }
    }

    @Test
    void aJarOnTheClassPathAddsABtlWithItsParameters() throws IOException {
        Path example = Testbed.ROOT.resolve("examples/mailbox-btl");
        String classes = home.resolve("classes").toString();
        String jar = home.resolve("mailbox.jar").toString();
        String tests = System.getProperty("java.class.path");
        runTool("javac", "-cp", tests, "-d", classes, example + "/MailboxBtl.java", example + "/MailboxComponent.java");
        runTool("jar", "-cf", jar, "-C", classes, ".", "-C", example.toString(), "META-INF");
        String[] program = {"java", "-cp", jar + ":" + tests, Traffic.class.getName(), "btl_mailbox_bytes_sent"};

        assertThat(Command.bin("ompi_info", "-cp", jar, "--param", "btl", "mailbox")
                        .run()
                        .assertHealthy()
                        .out())
                .contains("unavailable: btl_mailbox_folder names no folder", "parameter \"btl_mailbox_folder\"");
        mpirun("--mca", "btl_mailbox_fragment_size", "7").with(program).run().assertFailed(1, "from 1k to 16m");
        Result result = mpirun("--mca", "btl", "mailbox", "--mca", "btl_mailbox_folder", home.toString())
                .with(program)
                .run();
        assertThat(result.assertHealthy().outLines()).containsExactly("100000");
    }

    @Test
    void theDoctorReportsOnceForAJob() {
        assertThat(mpirun(Testbed.bin("ompi_info"), "--doctor")
                        .run()
                        .assertHealthy()
                        .out())
                .containsOnlyOnce("JDK: ");
    }

    private static void runTool(String name, String... arguments) {
        assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
                .isZero();
    }
}
