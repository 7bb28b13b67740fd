package io.verbena.system.rdma;

import io.verbena.system.harness.Command;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;

/** openib on a host that has no RDMA device. */
class NoDeviceTest {
    @Test
    void saysWhatIsMissingWhenAskedForByName() {
        Assumptions.assumeFalse(Files.exists(Path.of("/dev/infiniband")), "this host has RDMA devices");
        Command.mpirun("-np", "2", "--mca", "pml", "ob1", "--mca", "btl", "self,openib")
                .java(Scenes.class, "short")
                .run()
                .assertFailed(1, "btl openib was asked for", "there is no RDMA device");
    }
}
