package io.verbena.platform.linux;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class CpuMigrationTest {
    private static String allowedCpus() throws IOException {
        return Files.readAllLines(Path.of("/proc/thread-self/status")).stream()
                .filter(line -> line.startsWith("Cpus_allowed_list:"))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void movesIfThereIsAnotherCpuAndKeepsTheAffinity() throws IOException {
        String before = allowedCpus();
        assertThat(CpuMigration.leaveCpu()).isEqualTo(before.contains("-") || before.contains(","));
        assertThat(allowedCpus()).isEqualTo(before);
    }
}
