package io.verbena.btl.openib.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MemoryLimitsTest {
    @ParameterizedTest
    @CsvSource({"'         0          0 4294967295', 9223372036854775807", "'         0       1000          1', 65536"})
    void onlyTheHostsRootIsExemptFromMemlock(String users, long expected, @TempDir Path proc) throws IOException {
        Files.createDirectory(proc.resolve("self"));
        Files.writeString(proc.resolve("self/limits"), "Max locked memory         65536   65536   bytes\n");
        Files.writeString(proc.resolve("self/status"), "CapEff:\t000001ffffffffff\n");
        Files.writeString(proc.resolve("self/uid_map"), users + "\n");
        Files.writeString(proc.resolve("meminfo"), "MemTotal:       67108864 kB\n");
        assertThat(new MemoryLimits(null, proc).memlock()).isEqualTo(expected);
    }
}
