package io.verbena.system.placement;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.system.dynamic.Party;
import io.verbena.system.harness.Cluster;
import io.verbena.system.harness.Command;
import io.verbena.system.harness.Result;
import io.verbena.system.harness.Testbed;
import io.verbena.system.harness.UcxBed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs under a real Slurm and a real Hydra, and under the node files of other schedulers. */
class SchedulersTest {
    private static final String[] TWO_AND_ONE = {"0 on n2 with 2 sum 3", "1 on n2 with 2 sum 3", "2 on n3 with 1 sum 3"
    };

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

    private Command on(String words) {
        return cluster.onFirstHost(directory, words.split(" ", -1));
    }

    private Command direct(String launcher, String... arguments) {
        return on(launcher)
                .with(Testbed.bin("mpijava"), "-cp", System.getProperty("java.class.path"), Whereabouts.class.getName())
                .with(arguments);
    }

    @Test
    void aBatchScriptGetsItsHostsAndSlots() throws IOException {
        Files.writeString(directory.resolve("job"), """
                #!/bin/sh
                #SBATCH --nodes=3 --ntasks-per-node=2 --output=log
                mpirun=$1; shift
                where='echo rank $OMPI_COMM_WORLD_RANK on $(hostname) cpus $(nproc)'
                "$mpirun" --mca plm_rsh_agent false --map-by node sh -c "$where"
                "$mpirun" -np 7 true
                "$mpirun" --host n1 true
                """);
        on("sbatch --quiet --wait job").with(Testbed.bin("mpirun")).run().assertFailed(1);
        String log = Files.readString(directory.resolve("log"));
        for (int rank = 0; rank < 6; rank++) {
            assertThat(log).contains("rank " + rank + " on n" + (2 + rank % 3) + " ");
        }
        assertThat(log).contains("not enough slots", "not in the Slurm allocation");
    }

    @Test
    void aSpawnedJobTakesTheFreeSlotsOfTheAllocation() {
        Result result = on("salloc --quiet -N2 -n2")
                .with(Testbed.bin("mpirun"), "-np", "1")
                .java(Party.class, "spawn", "1")
                .run();
        assertThat(result.assertHealthy().outLines()).containsExactly("children on [n3]", "children on [n3]");
    }

    @ParameterizedTest
    @CsvSource({"pmi2, block", "pmix, cyclic"})
    void srunStartsTheRanksItself(String pmi, String distribution) {
        Result result = direct("srun --quiet -N2 -n3 --mpi=" + pmi + " --distribution=" + distribution, "é $(x)")
                .env("LC_ALL", "C")
                .run()
                .assertHealthy();
        assertThat(Whereabouts.reported("rank", result))
                .containsExactly(
                        distribution.equals("block")
                                ? TWO_AND_ONE
                                : new String[] {"0 on n2 with 2 sum 3", "1 on n3 with 1 sum 3", "2 on n2 with 2 sum 3"
                                });
        assertThat(Whereabouts.reported("arguments", result)).containsOnly("[é $(x)]");
    }

    @ParameterizedTest
    @CsvSource({
        "srun -Q -N1 -n2 --mpi=pmi2, rank.aot",
        "srun -Q -N2 -n2 --mpi=pmi2, rank-hosts.aot",
        "srun -Q -N2 -n2 --mpi=pmix, rank-hosts.aot"
    })
    void onlyAJobOnSeveralHostsGetsTheCacheThatHoldsTcp(String launcher, String cache) {
        Result result = on(launcher)
                .with(
                        Testbed.bin("mpijava"),
                        "-XX:+PrintCommandLineFlags",
                        "-cp",
                        System.getProperty("java.class.path"))
                .with(Whereabouts.class.getName())
                .run();
        assertThat(result.assertHealthy().outLines())
                .filteredOn(line -> line.contains("-XX:AOTCache="))
                .hasSize(2)
                .allMatch(line -> line.contains("/" + cache + " "));
    }

    @Test
    void hydraStartsTheRanksItself() {
        Testbed.requirePrograms("mpiexec.mpich");
        Result result =
                direct("mpiexec.mpich -launcher ssh -hosts n2:2,n3:1 -n 3").run();
        assertThat(Whereabouts.reported("rank", result.assertHealthy())).containsExactly(TWO_AND_ONE);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"srun -N2 --mpi=pmi2", "srun -N2 --mpi=pmix", "mpiexec.mpich -launcher ssh -hosts n2,n3 -n 2"})
    void anAbortEndsEveryRank(String launcher) {
        Result result = direct(launcher, "abort").run();
        assertThat(result.status()).as("%s", result).isNotZero();
        assertThat(result.err()).contains("rank 1", "42");
    }

    /** With nothing else to end the job when a task ends, only the transport can tell. */
    @ParameterizedTest
    @CsvSource({"-N2, ob1, tcp, lost its TCP connection", "-N2, ucx, tcp, UCX says", "-N1, ucx, sm, UCX says"})
    void aDeadPeerIsAnErrorAndNoHang(String nodes, String pml, String ucxTransport, String cause) {
        UcxBed.requireSystem();
        Result result = on("srun --mpi=pmi2 -n2 " + nodes)
                .with(Testbed.bin("mpijava"), "-cp", System.getProperty("java.class.path"), Deserter.class.getName())
                .env("OMPI_MCA_pml", pml)
                .env("OMPI_MCA_mpi_peer_loss_grace_ms", "0")
                .env("OMPI_MCA_mpi_exit_grace_ms", "-1")
                .env("UCX_TLS", ucxTransport + ",self")
                .env("UCX_NET_DEVICES", "eth0")
                .env("UCX_KEEPALIVE_INTERVAL", "200ms")
                .run();
        assertThat(result.status()).as("%s", result).isNotZero();
        assertThat(result.err()).contains(cause, "to rank 1");
    }

    /** The ranks have never talked, so no transport can tell. */
    @ParameterizedTest
    @ValueSource(strings = {"-N1 --mpi=pmi2", "-N2 --mpi=pmi2", "-N2 --mpi=pmix"})
    void aKilledRankEndsTheStep(String options) {
        Result result = on("srun -n2 " + options)
                .with(Testbed.bin("mpijava"), "-cp", System.getProperty("java.class.path"), Deserter.class.getName())
                .with("killed")
                .run();
        assertThat(result.status()).as("%s", result).isNotZero();
        // Slurm may drop the last line of a step that it kills; then it names the task itself.
        assertThat(result.err()).containsPattern("rank 1: was killed|tasks? (0-)?1: Killed");
    }

    @Test
    void aRankThatExitsWithoutFinalizeEndsTheStep() {
        Result result = on("srun --mpi=pmi2 -n2 -N1")
                .with(Testbed.bin("mpijava"), "-cp", System.getProperty("java.class.path"), Deserter.class.getName())
                .with("returns")
                .env("OMPI_MCA_mpi_exit_grace_ms", "0")
                .run();
        assertThat(result.status()).as("%s", result).isNotZero();
        assertThat(result.err()).contains("rank 1", "without calling MPI.Finalize");
    }

    @Test
    void tasksWithoutPmiDoNotRunAsSeparateJobs() {
        Result result =
                direct("srun -n2 --mpi=none").run().assertFailed(1, "2 tasks but gave them no PMI", "--mpi=pmi2");
        assertThat(result.out()).isEmpty();
    }

    @Test
    void aMissingLibpmixIsNamed() {
        direct("srun -n1 --mpi=pmix")
                .env("OMPI_MCA_pmix_base_library", "/absent.so")
                .run()
                .assertFailed(1, "host n2 cannot load the PMIx library /absent.so");
    }

    @ParameterizedTest
    @CsvSource({
        "PBS_JOBID, PBS_NODEFILE, n2|n2|n3",
        "LSB_JOBID, LSB_DJOB_HOSTFILE, n2|n2|n3",
        "JOB_ID, PE_HOSTFILE, n2 2 all.q@n2 UNDEFINED|n3 1 all.q@n3 UNDEFINED"
    })
    void aNodeFileGivesHostsAndSlots(String job, String variable, String lines) throws IOException {
        Files.writeString(directory.resolve("nodes"), lines.replace('|', '\n'));
        Result result = cluster.onFirstHost(directory, Testbed.bin("mpirun"))
                .with("sh", "-c", "echo $OMPI_COMM_WORLD_RANK $(hostname)")
                .env("OMPI_MCA_plm", "rsh")
                .env(job, "7")
                .env(variable, "nodes")
                .run();
        assertThat(result.assertHealthy().outLines()).containsExactlyInAnyOrder("0 n2", "1 n2", "2 n3");
    }
}
