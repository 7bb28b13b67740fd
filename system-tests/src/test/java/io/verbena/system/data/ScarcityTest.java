package io.verbena.system.data;

import io.verbena.system.harness.Command;
import io.verbena.system.harness.Testbed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What one rank runs out of is an error on all, after which the job goes on. */
class ScarcityTest {
    @TempDir
    Path folder;

    @Test
    void sharedWindowsRunOut() throws IOException {
        long limit = Long.parseLong(Files.readAllLines(Scarcity.MAPPING_LIMIT).getFirst());
        Testbed.require(limit <= 1 << 20, "vm.max_map_count is too high to reach");
        run(Command.mpirun(), "mappings");
    }

    @Test
    void portsAndFilesRunOut() {
        run(Command.of("sh", "-c", "ulimit -n 512 && exec \"$@\"", "sh", Testbed.bin("mpirun")), "descriptors");
    }

    @Test
    void communicatorsRunOut() {
        run(Command.mpirun(), "contexts");
    }

    @Test
    void aRankThatGetsNoLocksLosesNothing() {
        run(Command.mpirun(), "locks");
    }

    private void run(Command mpirun, String what) {
        mpirun.with("-np", "2")
                .java(Scarcity.class, what, folder.toString())
                .run()
                .assertHealthy();
    }
}
