package io.verbena.system.launch;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.system.harness.Command;
import io.verbena.system.harness.Result;
import io.verbena.system.harness.Testbed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A script that starts its JVM with Open MPI's bindings does not run as many jobs of one rank. */
class ForeignMpiTest {
    /** Does what Open MPI's {@code MPI.Init} comes to: it loads the C library and calls it. */
    private static final String PROGRAM = """
            import java.lang.foreign.*;

            void main() throws Throwable {
                var library = SymbolLookup.libraryLookup("libmpi.so.40", Arena.global());
                var twoPointers = FunctionDescriptor.ofVoid(ValueLayout.ADDRESS, ValueLayout.ADDRESS);
                Linker.nativeLinker()
                        .downcallHandle(library.findOrThrow("MPI_Init"), twoPointers)
                        .invoke(MemorySegment.NULL, MemorySegment.NULL);
                IO.println("alone");
            }
            """;

    @Test
    void theJobFailsWithTheCauseThoughTheScriptSucceeds(@TempDir Path folder) throws IOException {
        Testbed.requirePrograms("mpirun.openmpi");
        Path source = Files.writeString(folder.resolve("Old.java"), PROGRAM);
        Result result = Command.mpirun("-np", "2", "sh", "-c", "\"$@\"; true", "sh")
                .with(System.getProperty("java.home") + "/bin/java", "--enable-native-access=ALL-UNNAMED")
                .with(source.toString())
                .env("OMPI_MCA_oob_tcp_if_include", "lo")
                .env("OMPI_MCA_btl", "self")
                .run()
                .assertFailed(1, "has loaded Open MPI's library", "mpi.jar off the script's class path");
        assertThat(result.out()).isEmpty();
    }
}
