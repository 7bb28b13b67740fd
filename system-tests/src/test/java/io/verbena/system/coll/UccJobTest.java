package io.verbena.system.coll;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.system.harness.Command;
import io.verbena.system.harness.Result;
import io.verbena.system.harness.UcxBed;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import org.junit.jupiter.api.Test;

/** How coll ucc is turned on and narrowed, and how jobs end with it. */
class UccJobTest {
    /** With "stuck", rank 1 leaves out the last call; with "counts", it gives that call too much. */
    public static final class Program {
        private static int[] missing;

        private Program() {}

        public static void main(String[] args) throws MPIException {
            MPI.Init(args);
            Intracomm world = MPI.COMM_WORLD;
            int[] data = {1};
            try {
                data[0] = missing.length;
            } catch (NullPointerException bySigsegv) {
                // UCX would have taken the signal for a crash.
            }
            for (int i = 0; i < 2; i++) {
                world.allReduce(data, 1, MPI.INT, MPI.SUM);
                world.bcast(data, 1, MPI.INT, 0);
                world.iAllGather(data, 1, MPI.INT, new int[2], 1, MPI.INT).waitFor();
                world.allToAll(new int[2], 1, MPI.INT);
                world.iBarrier().waitFor();
            }
            if (args.length > 0 && world.getRank() == 1) {
                if (args[0].equals("counts")) {
                    world.allReduce(new int[2], 2, MPI.INT, MPI.SUM);
                }
                world.recv(data, 1, MPI.INT, 0, 0);
            }
            world.allReduce(data, 1, MPI.INT, MPI.SUM);
            System.out.println(data[0]);
            MPI.Finalize();
        }
    }

    private static Command job(String... settings) {
        UcxBed.requireUcc();
        Command command = Command.mpirun("-np", "2").env("OMPI_MCA_coll_ucc_library_dir", UcxBed.UCC.toString());
        for (String setting : settings) {
            command.with("--mca").with(setting.split("=", 2));
        }
        return command;
    }

    @Test
    void whatTheListOrTheLibraryLeavesOutGoesToTheNextComponent() {
        UcxBed.requireSystem();
        Result result = job(
                        "coll_fca_enable=1",
                        "coll_ucc_cts=^alltoall,ibarrier,allgather,scan",
                        "coll_ucc_verbose=3",
                        "coll_base_verbose=10",
                        "pml=ucx",
                        "pml_ucx_library_dir=" + UcxBed.UCC)
                .env("UCX_TLS", "tcp,self")
                .env("UCC_TL_UCP_TUNE", "bcast:0")
                .java(Program.class)
                .run()
                .assertFailed(0, "loaded UCC 1.", "UCC declines bcast of 4 bytes on 2 ranks");
        assertThat(result.outLines()).containsExactly("8", "8");
        assertThat(result.err()
                        .lines()
                        .filter(line -> line.endsWith("uses ucc"))
                        .map(line -> line.split(" ", -1)[2]))
                .containsExactly("allreduce", "allgather");
        assertThat(result.err()).doesNotContain("WARN", "ERROR");
    }

    @Test
    void aMissingLibraryEndsAJobThatAsksForUccAndNotOneThatAsksForHcoll() {
        String nowhere = "coll_ucc_library_dir=/nowhere";
        job(nowhere, "coll_hcoll_enable=0", "coll_ucc_enable=1")
                .java(Program.class)
                .run()
                .assertFailed(1, "/nowhere/libucc.so.1 cannot be loaded", "coll_ucc_library_dir");
        Result result =
                job(nowhere, "coll_hcoll_enable=1").java(Program.class).run().assertFailed(0);
        assertThat(result.err()).containsOnlyOnce("lead to UCC, but");
        assertThat(result.outLines()).containsExactly("8", "8");
    }

    @Test
    void badSettingsNameTheirCauseAndFix() {
        UcxBed.requireSystem();
        job("coll_ucc_enable=1", "coll_ucc_cts=bcast,alreduce")
                .java(Program.class)
                .run()
                .assertFailed(1, "no collective \"alreduce\"", "allreduce");
        job("coll=ucc,basic", "coll_ucc_cls=basik").java(Program.class).run().assertFailed(1, "coll_ucc_cls = basik");
        job("coll_ucc_enable=1", "pml=ucx")
                .java(Program.class)
                .run()
                .assertFailed(1, "has a UCX of its own", "pml_ucx_library_dir");
    }

    /** UCC itself would call that reduction a success. */
    @Test
    void aMessageThatFailsInsideUccGivesNoResult() {
        assertThat(job("coll_ucc_enable=1", "mpi_peer_loss_grace_ms=0")
                        .java(Program.class, "counts")
                        .run()
                        .assertFailed(1, "a collective has failed in UCC", "truncated", "--check")
                        .out())
                .isEmpty();
    }

    @Test
    void aStuckCallIsReported() {
        job("coll_ucc_enable=1", "coll_ucc_cls=basic,hier", "mpi_posed_hosts=a,b", "mpi_deadlock_delay_ms=250")
                .java(Program.class, "stuck")
                .run()
                .assertFailed(1, "deadlock", "allReduce");
    }
}
