package io.verbena.system.compat;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.system.harness.Command;
import io.verbena.system.harness.Result;
import io.verbena.system.harness.Testbed;
import io.verbena.system.harness.UcxBed;
import java.net.URISyntaxException;
import java.nio.file.Path;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The API of MPJ Express on each transport. The checks are in the module {@code mpi-mpj}, whose classes cannot be on this class path. */
class MpjApiTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "--mca pml ob1 --mca btl self,sm",
                "--mca pml ob1 --mca btl self,tcp",
                "--mca pml ucx -x UCX_TLS=sm,self"
            })
    void everyCheckPasses(String transport) throws URISyntaxException {
        if (transport.contains("ucx")) {
            UcxBed.requireSystem();
        }
        Path assertj = Path.of(Assertions.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        Result result = Command.mpirun("-np", "4", "--oversubscribe")
                .with(transport.split(" "))
                .with("java", "-cp", Testbed.ROOT + "/mpi-mpj/target/test-classes:" + assertj, "io.verbena.mpj.Checks")
                .run();
        assertThat(result.assertHealthy().outLines()).hasSize(4).containsOnly("27 checks passed");
    }
}
