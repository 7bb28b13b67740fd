package io.verbena.system.placement;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.system.harness.Cluster;
import io.verbena.system.harness.Testbed;
import io.verbena.system.harness.UcxBed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What job scripts do under Slurm, PBS, LSF and Grid Engine. */
class BatchJobsTest {
    private static final String WHERE = "echo $OMPI_COMM_WORLD_RANK $(hostname) $MINE";

    @AutoClose
    static Cluster cluster;

    @TempDir
    Path directory;

    @BeforeAll
    static void startCluster() {
        cluster = new Cluster(true);
    }

    @BeforeEach
    void awaitFreeHosts() {
        cluster.awaitIdle();
    }

    private List<String> script(Cluster bed, String text) throws IOException {
        Files.writeString(
                directory.resolve("script"),
                "await() { until [ \"$(grep -sc \"$2\" log)\" = $1 ]; do sleep 0.1; done; }\n" + text);
        return bed.onFirstHost(directory, "bash", "-e", "script")
                .env("BIN", Testbed.ROOT + "/bin")
                .env("WHERE", WHERE)
                .env("MINE", "mine")
                .env("PROGRAM", Whereabouts.class.getName())
                .env("CLASSPATH", Testbed.ROOT + "/system-tests/target/test-classes")
                .run()
                .assertHealthy()
                .outLines();
    }

    @Test
    void eachRankGetsSlurmsSignalOnceAndSurvivesAStop() throws IOException {
        Files.writeString(
                directory.resolve("rank"),
                "trap 'echo got $OMPI_COMM_WORLD_RANK' USR1; echo up; until [ -e end ]; do sleep 0.1; done 2>/dev/null; echo done");
        List<String> log = script(cluster, """
            job=$(printf '%s\\n' '#!/bin/sh' 'exec $BIN/mpirun --mca plm_base_heartbeat_timeout 1 sh rank' | sbatch --parsable -N3 -o log)
            await 3 up
            scancel -s USR1 $job; await 3 got; sleep 1.5
            scancel --full -s USR1 $job; await 6 got; sleep 1.5
            scancel --batch -s USR1 $job; await 9 got
            scancel -s STOP $job; sleep 3; scancel -s CONT $job
            touch end; await 3 '^done'; cat log
            """);
        assertThat(log)
                .filteredOn(line -> line.startsWith("got"))
                .containsExactlyInAnyOrder(
                        "got 0", "got 0", "got 0", "got 1", "got 1", "got 1", "got 2", "got 2", "got 2");
        assertThat(log)
                .filteredOn(line -> line.startsWith("mpirun"))
                .singleElement()
                .asString()
                .contains("warning", "mpirun waits");
    }

    @Test
    void ranksSeeTheJobsEnvironment() throws IOException {
        assertThat(
                        script(
                                cluster,
                                "salloc -Q -N2 -n2 -c3 -J solver $BIN/mpirun sh -c 'echo $SLURM_CPUS_PER_TASK $SLURM_JOB_NAME $SLURM_NTASKS $SLURMD_NODENAME'"))
                .containsExactlyInAnyOrder("3 solver 2 n2", "3 solver 2 n3");
    }

    @Test
    void mpirunWorksInsideAStepAndInAHeterogeneousJob() throws IOException {
        assertThat(script(cluster, "salloc -Q -N2 -n4 -c2 srun -N1 -n1 $BIN/mpirun sh -c \"$WHERE\""))
                .containsExactlyInAnyOrder("0 n2 mine", "1 n2 mine", "2 n3 mine", "3 n3 mine");
        assertThat(script(cluster, "salloc -Q -w n2 -n1 : -w n3,n4 -N2 -n2 $BIN/mpirun sh -c \"$WHERE\""))
                .containsExactlyInAnyOrder("0 n2 mine", "1 n3 mine", "2 n4 mine");
    }

    @ParameterizedTest
    @ValueSource(strings = {"pmi2", "pmix"})
    void anArbitraryDistributionKeepsItsHosts(String pmi) throws IOException {
        assertThat(script(
                        cluster,
                        "printf 'n3\\nn2\\nn3\\n' >hosts; SLURM_HOSTFILE=hosts srun -Q -n3 -m arbitrary --mpi=" + pmi
                                + " $BIN/mpijava $PROGRAM | grep ^rank"))
                .containsExactlyInAnyOrder(
                        "rank 0 on n3 with 2 sum 3", "rank 1 on n2 with 1 sum 3", "rank 2 on n3 with 2 sum 3");
    }

    /** One rank's objection to UCX, which the others would choose, must reach them all. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "srun -Q -N2 -n3 --mpi=pmi2",
                "srun -Q -N2 -n3 --mpi=pmix",
                "mpiexec.mpich -launcher ssh -hosts n2:2,n3:1 -n 3"
            })
    void everyLauncherCarriesAnObjectionToAPml(String launcher) throws IOException {
        UcxBed.requireSystem();
        Files.writeString(
                directory.resolve("rank"),
                "[ ${PMI_RANK:-$PMIX_RANK} = 0 ] || export OMPI_MCA_pml=ob1; exec $BIN/mpijava $PROGRAM");
        assertThat(script(
                        cluster,
                        "OMPI_MCA_pml_ucx_tls=any OMPI_MCA_pml_ucx_devices=any OMPI_MCA_mpi_report_transports=1 "
                                + launcher + " sh rank | grep ' pml '"))
                .hasSize(3)
                .allMatch(line -> line.contains("pml ob1"));
    }

    /** Like the real ones, the stand-in gives its task no input and no environment, and shows none of its output. */
    @ParameterizedTest
    @CsvSource({
        "PBS_JOBID, PBS_NODEFILE, pbs_tmrsh, ''",
        "PBS_JOBID, PBS_NODEFILE, pbsdsh, -h",
        "LSB_JOBID, LSB_DJOB_HOSTFILE, blaunch, -n"
    })
    void daemonsCallBackWhereTheyGetNoInput(String job, String nodes, String command, String option)
            throws IOException {
        Files.writeString(
                        directory.resolve(command),
                        "#!/bin/sh\necho \"$*\" >>" + directory + "/commands\n"
                                + (option.isEmpty() ? "" : "[ $1 = " + option + " ] || exit; shift\n")
                                + "exec ssh -n \"$@\" >/dev/null\n")
                .toFile()
                .setExecutable(true);
        String start = "printf 'n2\\nn3\\nn4\\n' >nodes; mkdir -p home; export " + job + "=7 " + nodes
                + "=nodes PATH=$PWD:$PATH HOME=$PWD/home; ";
        assertThat(script(cluster, start + "$BIN/mpirun --mca routed_radix 1 sh -c \"$WHERE\""))
                .containsExactlyInAnyOrder("0 n2 mine", "1 n3 mine", "2 n4 mine");
        assertThat(Files.readAllLines(directory.resolve("commands")))
                .hasSize(3)
                .allMatch(line -> line.matches(".*--daemon\\S* \\S+ \\S+/.verbena-ticket-\\p{XDigit}{16}'?"));
        assertThat(directory.resolve("home")).isEmptyDirectory();
    }

    @Test
    void aCallerWithoutTheSecretIsNoDaemon() throws IOException {
        Files.writeString(directory.resolve("pbs_tmrsh"), """
            #!/bin/bash
            ticket=${*: -1}
            stat --format %a "$ticket" >mode
            sed '1s/./0/g' "$ticket" >forged
            ssh -n "${@:1:$#-1}" "$PWD/forged" 2>refusal
            exec ssh -n "$@"
            """).toFile().setExecutable(true);
        assertThat(
                        script(
                                cluster,
                                "echo n2 >nodes; PBS_JOBID=7 PBS_NODEFILE=nodes PATH=$PWD:$PATH HOME=$PWD $BIN/mpirun hostname; cat mode"))
                .containsExactly("n2", "600");
        assertThat(directory.resolve("refusal")).content().contains("cannot reach its parent");
    }

    @Test
    void gridEngineStartsTheDaemons() throws IOException {
        Files.writeString(directory.resolve("job"), """
            export OMPI_MCA_orte_tmpdir_base=/tmp MINE=exported
            $BIN/mpirun sh -c 'p=$$; until [ $p = 1 ] || grep -q shepherd /proc/$p/comm; do p=$(cut -d" " -f4 /proc/$p/stat); done; echo $MINE $JOB_ID $(cat /proc/$p/comm)'
            $BIN/mpirun java $PROGRAM | grep -c 'with 1 sum 3'
            """);
        try (Cluster gridEngine = Cluster.withGridEngine()) {
            assertThat(
                            script(
                                    gridEngine,
                                    "qsub -sync y -cwd -j y -o log -v BIN,PROGRAM,CLASSPATH,VERBENA_NO_BUILD -pe mpi 3 job >/dev/null; cat log"))
                    .containsExactly(
                            "exported 1 sge_shepherd", "exported 1 sge_shepherd", "exported 1 sge_shepherd", "3");
        }
    }
}
