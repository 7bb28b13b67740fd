package io.verbena.system.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.platform.topology.CpuSet;
import io.verbena.system.harness.Command;
import io.verbena.system.harness.Testbed;
import io.verbena.system.harness.UcxBed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import mpi.Group;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Session;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Sessions and the other rules of MPI-4 on a process's life, which need programs of their own. */
class SessionsTest {
    @TempDir
    Path folder;

    @Test
    void aProgramWithoutInitRunsOnTwoHostsAndEndsCleanly() {
        assertThat(library("--mca", "btl", "self,sm,tcp", "--mca", "mpi_posed_hosts", "a,a,b,b"))
                .containsExactlyInAnyOrder(
                        "0: host [0, 1], unguided hwloc://Machine [0, 1]",
                        "1: host [0, 1], unguided hwloc://Machine [0, 1]",
                        "2: host [2, 3], unguided hwloc://Machine [2, 3]",
                        "3: host [2, 3], unguided hwloc://Machine [2, 3]");
    }

    @Test
    void itRunsOnUcxInCheckingMode() {
        UcxBed.requireSystem();
        assertThat(library("--mca", "pml", "ucx", "-x", "UCX_TLS=sm,self", "--check"))
                .hasSize(4)
                .allMatch(line -> line.endsWith("host [0, 1, 2, 3], unguided none"));
    }

    /** Rank 0 is one program, and the other three are another. */
    private List<String> library(String... options) {
        return Command.mpirun(options)
                .with("--oversubscribe", "--mca", "mpi_exit_grace_ms", "100", "-np", "1")
                .java(SessionsOnly.class, folder.toString())
                .with(":", "-np", "3")
                .java(SessionsOnly.class, folder.toString())
                .run()
                .assertHealthy()
                .outLines();
    }

    @Test
    void sessionsWorkBeforeBesideAndAfterInitAndSplitsFollowTheBinding() throws IOException {
        String status = Files.readString(Path.of("/proc/self/status"));
        int[] cpus = CpuSet.parse(status.replaceFirst("(?s).*Cpus_allowed_list:\\s*(\\S+).*", "$1"))
                .toArray();
        Testbed.require(cpus.length > 1, "two CPUs");
        // Two sockets of one core each, in one NUMA node.
        Path cpu = Files.createDirectories(folder.resolve("devices/system/cpu"));
        Files.writeString(cpu.resolve("online"), cpus[0] + "," + cpus[1]);
        for (int number : List.of(cpus[0], cpus[1])) {
            Path topology = Files.createDirectories(cpu.resolve("cpu" + number + "/topology"));
            Files.writeString(topology.resolve("core_siblings_list"), Integer.toString(number));
        }
        Path ranks = Files.writeString(folder.resolve("ranks"), """
                rank 0=localhost slot=0
                rank 1=localhost slot=1
                rank 2=localhost slot=0
                rank 3=localhost slot=0-1
                """);
        assertThat(Command.mpirun("--oversubscribe", "--rankfile", ranks.toString())
                        .with("--mca", "hwloc_base_sysfs_root", folder.toString())
                        .with("--memory-alloc-kinds", "mpi:win_allocate,rocm")
                        .java(BothModels.class)
                        .run()
                        .assertHealthy()
                        .outLines())
                .containsExactlyInAnyOrder(
                        "0: bound true, socket [2, 0], unguided hwloc://Package [0, 2]",
                        "1: bound true, socket [1], unguided hwloc://Package [1]",
                        "2: bound true, socket [2, 0], unguided hwloc://Package [0, 2]",
                        "3: bound false, socket none, unguided none");
    }

    @Test
    void aFirstSessionAfterFinalizeWorksIfAskedForAndTheInitialHandlerReachesASpawnedJob() {
        assertThat(Command.mpirun("-np", "1", "--oversubscribe", "--initial-errhandler", "return")
                        .with("--mca", "mpi_sessions_after_finalize", "1")
                        .java(Late.class)
                        .run()
                        .assertHealthy()
                        .outLines())
                .containsExactlyInAnyOrder("child: abort true", "parent: return true", "size 1");
    }

    @Test
    void errorsAbortEndsTheJob() {
        Command.mpirun("-np", "1")
                .java(Careless.class, "mpi://NOWHERE")
                .run()
                .assertFailed(MPI.ERR_ARG, "getGroup failed on a session", "mpi://NOWHERE", "mpi://WORLD");
    }

    @Test
    void aSessionThatIsLeftOpenFailsTheJob() {
        Command.mpirun("-np", "2", "--oversubscribe")
                .java(Careless.class, "mpi://SELF")
                .run()
                .assertFailed(1, "exits with a session open");
    }

    @Test
    void aRankThatIsAwaitedAfterItHasExitedIsReported() {
        Command.mpirun("-np", "2", "--oversubscribe", "--mca", "mpi_deadlock_delay_ms", "250")
                .java(Deserted.class)
                .run()
                .assertFailed(1, "deadlocked", "in createComm", "is exiting with its sessions closed");
    }

    static final class Deserted {
        private Deserted() {}

        static void main(String[] args) throws MPIException {
            try (Session session = new Session(MPI.INFO_NULL, MPI.ERRORS_RETURN);
                    Group all = session.getGroup("mpi://WORLD")) {
                if (all.getRank() == 0) {
                    session.createComm(all, "alone", MPI.INFO_NULL, MPI.ERRORS_RETURN)
                            .free();
                }
            }
        }
    }

    static final class Careless {
        private Careless() {}

        static void main(String[] args) throws MPIException {
            new Session(MPI.INFO_NULL, MPI.ERRORS_ABORT).getGroup(args[0]).free();
        }
    }

    /** Its child never calls Init. */
    static final class Late {
        private Late() {}

        static void main(String[] args) throws MPIException {
            if (args.length > 0) {
                try (Session _ = new Session(MPI.INFO_NULL, MPI.ERRORS_RETURN)) {
                    Intercomm parent = Intercomm.getParent();
                    System.out.println("child: abort " + parent.getErrhandler().equals(MPI.ERRORS_ABORT));
                    parent.disconnect();
                }
                return;
            }
            MPI.Init(args);
            assertThat(MPI.INFO_ENV.get("mpi_initial_errhandler")).isEqualTo("mpi_errors_return");
            System.out.println(
                    "parent: return " + MPI.COMM_WORLD.getErrhandler().equals(MPI.ERRORS_RETURN));
            String[] child = {Late.class.getName(), "child"};
            World.assertFails(
                    MPI.ERR_INFO_VALUE,
                    () -> MPI.COMM_SELF.spawn(
                            "java", child, 1, World.info("mpi_initial_errhandler", "shrug"), 0, null));
            MPI.COMM_SELF
                    .spawn("java", child, 1, World.info("mpi_initial_errhandler", "MPI_ERRORS_ABORT"), 0, null)
                    .disconnect();
            MPI.Finalize();
            try (Session session = new Session(MPI.INFO_NULL, MPI.ERRORS_RETURN);
                    Group all = session.getGroup("mpi://WORLD");
                    Intracomm comm = session.createComm(all, "late", MPI.INFO_NULL, MPI.ERRORS_RETURN)) {
                System.out.println("size " + comm.getSize());
            }
        }
    }
}
