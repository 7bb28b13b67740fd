package io.verbena.system.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.system.harness.Command;
import io.verbena.system.harness.Result;
import io.verbena.system.harness.Testbed;
import java.util.List;
import mpi.MPI;
import mpi.MPIException;
import mpi.ext.AffinityReport;
import mpi.ext.Extensions;
import mpi.ext.GpuSupport;
import org.junit.jupiter.api.Test;

/** Package {@code mpi.ext}. */
class ExtensionsTest {
    @Test
    void extensionsAreFoundByName() {
        assertThat(Extensions.names()).containsExactly("affinity", "cuda").allMatch(Extensions::isAvailable);
        assertThat(Extensions.isAvailable("CUDA")).isTrue();
        assertThat(Extensions.isAvailable("pcollreq")).isFalse();
    }

    @Test
    void aBoundRankReportsWhatMpirunDidAndAMissingDriverIsNoSupport() {
        Testbed.require(Runtime.getRuntime().availableProcessors() > 1, "the machine has one CPU");
        Result result = Command.mpirun("-np", "1", "--bind-to", "hwthread", "--report-bindings")
                .with("--mca", "mpi_cuda_support", "1", "--mca", "coll_cuda_library", "/nonexistent/libcuda.so")
                .java(Report.class)
                .run();
        assertThat(result.status()).as(result.toString()).isZero();
        List<String> lines = result.outLines();
        assertThat(lines.getFirst()).startsWith("bound to socket ").containsOnlyOnce("B");
        assertThat(result.err()).contains("MCW rank 0 " + lines.getFirst().replaceFirst("\\[core.*", ""));
        assertThat(lines.get(1)).matches("1 of \\d+ sockets?, \\d+ cores?, \\d+ hardware threads");
        assertThat(lines.get(2)).isEqualTo("false");
    }

    static final class Report {
        private Report() {}

        static void main(String[] args) throws MPIException {
            MPI.Init(args);
            AffinityReport report = AffinityReport.current();
            System.out.println(report);
            System.out.println(report.cpus().length + " of " + report.available());
            System.out.println(GpuSupport.inCollectives());
            MPI.Finalize();
        }
    }
}
