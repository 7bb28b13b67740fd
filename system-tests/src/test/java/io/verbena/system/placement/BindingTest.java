package io.verbena.system.placement;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.system.harness.Command;
import io.verbena.system.harness.Result;
import io.verbena.system.harness.Testbed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the kernel and the JVM make of a placement. */
class BindingTest {
    private static final String SHOW_CPUS = "echo $OMPI_COMM_WORLD_RANK $(grep Cpus_allowed_list /proc/self/status)";

    @Test
    void aBoundJvmSizesItselfToItsCpusAndItsShareOfMemory() {
        Result result = Command.mpirun("-np", "2", "--bind-to", "hwthread:overload-allowed", "--report-bindings")
                .with("--mca", "rmaps_base_heap_percent", "10")
                .java(Whereabouts.class)
                .run();
        assertThat(result.err()).contains("MCW rank 0 bound to socket 0[core 0[hwt 0]]", "MCW rank 1 bound to");
        assertThat(Whereabouts.reported("cpus", result)).containsExactly("1", "1");
        long memory = ((com.sun.management.OperatingSystemMXBean)
                        java.lang.management.ManagementFactory.getOperatingSystemMXBean())
                .getTotalMemorySize();
        assertThat(Whereabouts.reported("heap", result))
                .hasSize(2)
                .allSatisfy(heap -> assertThat(Long.parseLong(heap)).isBetween(memory / 25, memory / 19));
    }

    @Test
    void logicalNumbersCountOnlyTheCpusThatMpirunMayUse(@TempDir Path directory) throws IOException {
        String allowed = Command.of("sh", "-c", SHOW_CPUS).run().out().strip();
        String last = allowed.replaceFirst(".*\\D", "");
        Files.writeString(directory.resolve("ranks"), "rank 0=localhost slot=0\n");
        Result result = Command.of("taskset", "-c", last, Testbed.bin("mpirun"), "--rankfile", "ranks")
                .with("sh", "-c", SHOW_CPUS)
                .in(directory)
                .run();
        assertThat(result.assertHealthy().outLines()).containsExactly("0 Cpus_allowed_list: " + last);
        Command.of("taskset", "-c", last, Testbed.bin("mpirun"), "-np", "2", "--bind-to", "core", "true")
                .run()
                .assertFailed(1, "overload-allowed");
    }
}
