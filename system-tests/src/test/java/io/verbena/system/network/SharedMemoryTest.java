package io.verbena.system.network;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.system.harness.Command;
import io.verbena.system.harness.Testbed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;
import mpi.MPI;
import mpi.MPIException;
import org.junit.jupiter.api.Test;

class SharedMemoryTest {
    /** Sends a long message each way, and then has rank 0 list its shared files. */
    static final class Exchange {
        private Exchange() {}

        public static void main(String[] args) throws MPIException, IOException {
            MPI.Init(args);
            int other = 1 - MPI.COMM_WORLD.getRank();
            MPI.COMM_WORLD.sendRecvReplace(new byte[1 << 20], 1 << 20, MPI.BYTE, other, 0, other, 0);
            try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
                for (Path open : descriptors.filter(Files::isRegularFile).toList()) {
                    String name = Files.readSymbolicLink(open).toString();
                    if (name.startsWith("/dev/shm/")) {
                        System.out.println(
                                PosixFilePermissions.toString(Files.getPosixFilePermissions(open)) + " " + name);
                    }
                }
            }
            MPI.Finalize();
        }
    }

    @Test
    void itsFilesArePrivateAndHaveNoName() {
        assertThat(Command.mpirun("-np", "2")
                        .java(Exchange.class)
                        .run()
                        .assertHealthy()
                        .outLines())
                .hasSizeGreaterThan(1)
                .allMatch(line -> line.startsWith("rw------- ") && line.endsWith("(deleted)"));
    }

    @Test
    void tooLittleOfItIsAMessage() {
        Testbed.requireRoot();
        Command.of("unshare", "--mount", "sh", "-c", "mount -t tmpfs -o size=256k none /dev/shm && exec \"$@\"", "sh")
                .with(Testbed.ROOT.resolve("bin/mpirun").toString(), "-np", "2")
                .java(Exchange.class)
                .run()
                .assertFailed(1, "/dev/shm", "btl_sm_backing_directory");
    }
}
