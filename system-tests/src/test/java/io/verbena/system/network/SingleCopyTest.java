package io.verbena.system.network;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.system.harness.Command;
import io.verbena.system.harness.Result;
import io.verbena.system.harness.Testbed;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Random;
import mpi.Comm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import org.junit.jupiter.api.Test;

/** Long messages between native buffers on one host, which the kernel copies where it may. */
class SingleCopyTest {
    /** Whole and truncated messages from the middle of one buffer to the middle of another. */
    static final class Exchange {
        private static final int MARGIN = 13;

        private Exchange() {}

        public static void main(String[] args) throws MPIException {
            MPI.Init(args);
            Comm world = MPI.COMM_WORLD;
            world.setErrhandler(MPI.ERRORS_RETURN);
            for (int size : new int[] {32_769, 65_536, 1_000_003}) {
                exchange(world, size, size);
                exchange(world, size, size - 1);
                exchange(world, size, size + 5);
            }
            MPI.Finalize();
        }

        private static void exchange(Comm world, int size, int room) throws MPIException {
            int other = 1 - world.getRank();
            MemorySegment out = noise(size, world.getRank());
            MemorySegment in = noise(room, 2);
            MemorySegment expected = noise(room, 2);
            MemorySegment.copy(noise(size, other), MARGIN, expected, MARGIN, Math.min(size, room));
            Request send = world.iSend(out.asSlice(MARGIN), size, MPI.BYTE, other, 0);
            int error = MPI.SUCCESS;
            try {
                world.recv(in.asSlice(MARGIN), room, MPI.BYTE, other, 0);
            } catch (MPIException e) {
                error = e.getErrorClass();
            }
            send.waitFor();
            System.out.println(in.mismatch(expected) + " " + (error == (room < size ? MPI.ERR_TRUNCATE : MPI.SUCCESS)));
        }

        private static MemorySegment noise(int size, int seed) {
            byte[] bytes = new byte[size + 2 * MARGIN];
            new Random(seed).nextBytes(bytes);
            return Arena.ofAuto().allocateFrom(ValueLayout.JAVA_BYTE, bytes);
        }
    }

    @Test
    void everyByteArrivesAndNoOtherChanges() {
        assertIntact(Command.mpirun("-np", "2", "--mca", "btl_sm_single_copy_min_size", "32k")
                .java(Exchange.class)
                .run());
    }

    /** There each rank's id means nothing, or another process, to its peer. */
    @Test
    void ranksInPidNamespacesOfTheirOwnFallBackOnSharedMemory() {
        Testbed.requireRoot();
        assertIntact(Command.mpirun(
                        "-np",
                        "2",
                        "--mca",
                        "btl_sm_single_copy_min_size",
                        "32k",
                        "unshare",
                        "--pid",
                        "--fork",
                        "--kill-child",
                        Testbed.bin("mpijava"))
                .with(
                        "-cp",
                        Testbed.ROOT.resolve("system-tests/target/test-classes").toString(),
                        Exchange.class.getName())
                .run());
    }

    private static void assertIntact(Result result) {
        assertThat(result.assertHealthy().outLines()).hasSize(18).containsOnly("-1 true");
    }
}
