package io.verbena.system.launch;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.launcher.flag.MpirunFlag;
import io.verbena.launcher.flag.OpenMpiOptions;
import io.verbena.system.harness.Command;
import io.verbena.system.harness.Result;
import io.verbena.system.harness.Testbed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The options of Open MPI's mpirun that job scripts use, beyond those of placement. */
class OpenMpiOptionsJobTest {
    @TempDir
    Path directory;

    private Command mpirun(String flags, String script) {
        return Command.mpirun(flags.split(" ", -1)).with("sh", "-c", script).in(directory);
    }

    @Test
    void everyFlagOfTheInstalledOpenMpiIsKnown() {
        Testbed.requirePrograms("mpirun.openmpi");
        List<String> flags = Command.of("mpirun.openmpi", "--allow-run-as-root", "--help", "all")
                .run()
                .out()
                .lines()
                .filter(line -> line.matches(" {0,3}-.*"))
                .flatMap(line -> Stream.of(line.strip().split(" ", 2)[0].split("\\|", -1)))
                .toList();
        assertThat(flags)
                .hasSizeGreaterThan(100)
                .allMatch(flag -> MpirunFlag.spelled(flag) != null || OpenMpiOptions.arity(flag) >= 0);
    }

    @Test
    void whatHasNoEffectSaysSoInOneLine() {
        Result result = mpirun(
                        "-np 1 --noprefix --enable-recovery --pmixmca a b --runtime-options recov --mca orte_max_vm_size 3"
                                + " --mca orte_set_default_slots cores --mca orte_enable_recovery 0 --report-state-on-timeout",
                        "echo ran")
                .with(":")
                .run();
        assertThat(result.out()).isEqualTo("ran\n");
        assertThat(result.err().lines())
                .hasSize(5)
                .allMatch(line -> line.matches("mpirun: warning: .* has no effect: .*"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --output TAG,merge                                        | [1,0]<stdout>:a
            --mca orte_tag_output 1 --output merge-stderr-to-stdout=y | [1,0]<stdout>:a
            --output tag=false,merge                                  | a
            """)
    void outputIsMarkedAsAsked(String flags, String line) {
        assertThat(mpirun("-np 1 " + flags, "echo a >&2").run().assertHealthy().outLines())
                .containsExactly(line);
    }

    @Test
    void outputGoesToFilesOrIntoXml() {
        assertThat(mpirun("-np 1 --output file=logs/x:nocopy", "echo a; echo b >&2")
                        .run()
                        .assertHealthy()
                        .out())
                .isEmpty();
        assertThat(directory.resolve("logs/x.1.0.out")).hasContent("a");
        assertThat(directory.resolve("logs/x.1.0.err")).hasContent("b");
        assertThat(mpirun("-np 1 --xml", "echo 'a<&' >&2").run().assertHealthy().out())
                .isEqualTo("<mpirun>\n<stderr rank=\"0\">a&lt;&amp;&#010;</stderr>\n</mpirun>\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--do-not-launch", "--runtime-options donotlaunch", "--mca orte_do_not_launch 1"})
    void aJobCanBeMappedAndNotRun(String flags) {
        assertThat(mpirun("--host localhost:4 --ppr 3:node " + flags, "touch ran")
                        .run()
                        .assertHealthy()
                        .out())
                .contains("Num procs: 3");
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void aFlagBeatsTheParameterThatMeansTheSame() {
        Command command = mpirun("--host localhost:4", "echo x").env("OMPI_MCA_rmaps_ppr_n_pernode", "3");
        assertThat(command.run().assertHealthy().outLines()).hasSize(3);
        assertThat(mpirun("--host localhost:4 -N 2", "echo x")
                        .env("OMPI_MCA_rmaps_ppr_n_pernode", "3")
                        .run()
                        .assertHealthy()
                        .outLines())
                .hasSize(2);
    }

    @Test
    void ranksGetTheirVariablesAndDirectoryAndMpirunTellsItsId() throws IOException {
        Result result = mpirun(
                        "-np 1 --set-env A=1 --unset-env B --prepend-env C[:] x --append-env C[,] z --report-pid pid"
                                + " --set-cwd-to-session-dir",
                        "echo $A ${B-unset} $C $D; echo $(ps -o ppid= -p $PPID); pwd")
                .env("B", "2")
                .env("C", "y")
                .env("PRTE_MCA_odls_base_exec_agent", "env D=agent")
                .run()
                .assertHealthy();
        assertThat(result.outLines())
                .startsWith(
                        "1 unset x:y,z agent",
                        Files.readString(directory.resolve("pid")).strip());
        assertThat(Path.of(result.outLines().getLast())).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(strings = {"--mca orte_abort_on_non_zero_status 0", "--runtime-options error-nonzero-status=false"})
    void aJobMayOutliveARanksBadStatus(String flags) {
        Result result = mpirun("-np 2 " + flags, "[ $OMPI_COMM_WORLD_RANK = 0 ] && exit 3; sleep 1; echo went on")
                .run();
        result.assertFailed(0, "rank 0", "exited with status 3");
        assertThat(result.out()).isEqualTo("went on\n");
    }

    @Test
    void mistakesInDirectivesAreExplained() {
        mpirun("--display nonsense", "true").run().assertFailed(1, "nonsense", "allocation, bindings, map");
        mpirun("--output tag=maybe", "true").run().assertFailed(1, "true or false");
        mpirun("--output dir", "true").run().assertFailed(1, "needs a value");
        mpirun("-np 1 --runtime-options timeout=0:0:1", "sleep 600").run().assertFailed(110, "time limit of 1 s");
        Command.bin("ompi_info", "--type", "nonsense").run().assertFailed(1, "no type \"nonsense\"");
    }

    @Test
    void aComponentIsFoundOnAnExportedClassPath() {
        Path example = Testbed.ROOT.resolve("examples/mailbox-btl");
        Command.bin(
                        "mpijavac",
                        "-d",
                        directory.toString(),
                        example + "/MailboxBtl.java",
                        example + "/MailboxComponent.java")
                .run()
                .assertHealthy();
        Result result = Command.mpirun(
                        "-np",
                        "2",
                        "-x",
                        "CLASSPATH=" + directory + ":" + example,
                        "--mca",
                        "btl",
                        "self,mailbox",
                        "--mca",
                        "btl_mailbox_folder",
                        directory.toString(),
                        "--report-transports",
                        Testbed.ROOT + "/examples/Ring.java")
                .run();
        assertThat(result.assertHealthy().out()).contains("btl self,mailbox");
    }
}
