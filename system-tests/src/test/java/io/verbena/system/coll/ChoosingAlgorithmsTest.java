package io.verbena.system.coll;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.system.harness.Command;
import io.verbena.system.harness.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import mpi.MPI;
import mpi.MPIException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How a user picks algorithms on the command line, and sees what was picked. */
class ChoosingAlgorithmsTest {
    @TempDir
    Path folder;

    private Result runWithRules(String rules) throws IOException {
        Path file = Files.writeString(folder.resolve("my rules.txt"), rules);
        return Command.mpirun(
                        "-np",
                        "2",
                        "--mca",
                        "coll_base_verbose",
                        "10",
                        "--mca",
                        "coll_tuned_use_dynamic_rules",
                        "1",
                        "--mca",
                        "coll_tuned_dynamic_rules_filename",
                        file.toString(),
                        "--mca",
                        "coll_tuned_bcast_algorithm",
                        "chain")
                .java(Program.class)
                .run();
    }

    @Test
    void rulesAndForcedAlgorithmsDisplaceTheDefault() throws IOException {
        Result result = runWithRules("\uFEFF1\r\n2 1 # allreduce\r\n2 2\r\n0 0 0 0\r\n800\t4\t0\t0\r\n");
        assertThat(result.status()).as("%s", result).isZero();
        assertThat(result.err())
                .contains(
                        "allreduce on 2 ranks uses tuned ring",
                        "allreduce on 2 ranks uses ml: 2 by ",
                        "bcast on 2 ranks uses tuned chain");
    }

    @Test
    void aMistakeInTheRulesStopsTheJobBeforeItStarts() throws IOException {
        Result result = runWithRules("1\n2 1\n2 1\n0 7 0 0\n");
        assertThat(result.status()).isNotZero();
        assertThat(result.err())
                .containsOnlyOnce("my rules.txt, line 4: the algorithm of allreduce must be from 0 to 6, not 7");
        assertThat(result.out()).isEmpty();
    }

    public static final class Program {
        private Program() {}

        public static void main(String[] args) throws MPIException {
            System.out.println("started");
            MPI.Init(args);
            double[] data = new double[100];
            for (int i = 0; i < 20; i++) {
                MPI.COMM_WORLD.allReduce(data, 99, MPI.DOUBLE, MPI.SUM);
            }
            MPI.COMM_WORLD.allReduce(data, 100, MPI.DOUBLE, MPI.SUM);
            MPI.COMM_WORLD.bcast(data, 100, MPI.DOUBLE, 0);
            MPI.Finalize();
        }
    }
}
