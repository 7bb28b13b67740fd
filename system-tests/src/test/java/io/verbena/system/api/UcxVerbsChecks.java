package io.verbena.system.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.verbena.system.harness.EveryTransport;
import io.verbena.system.harness.Stopped;
import java.io.IOException;
import java.nio.ByteBuffer;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;
import mpi.tool.Tool;
import org.junit.jupiter.api.Test;

/** What UCX does by default only on an RDMA device. */
interface UcxVerbsChecks {
    int BYTES = 40_000;

    @Test
    default void ucxKeepsABufferRegisteredAndReachesAStoppedTarget() throws MPIException, IOException {
        assumeTrue(EveryTransport.current().equals("ucx-verbs"), "it needs UCX on an RDMA device");
        int rank = MPI.COMM_WORLD.getRank();
        try (Intracomm pair = MPI.COMM_WORLD.split(rank / 2, 0)) {
            if (rank < 2) {
                ByteBuffer buffer = MPI.newByteBuffer(BYTES);
                passRepeatedly(pair, buffer);
                accessStopped(pair, buffer);
            }
        }
    }

    private static void passRepeatedly(Intracomm pair, ByteBuffer buffer) throws MPIException {
        long misses = Tool.performanceVariable("pml_ucx_rcache_misses").read();
        for (int round = 0; round < 5; round++) {
            pair.sendRecv(buffer, BYTES, MPI.BYTE, 1 - pair.getRank(), 0, new byte[BYTES], BYTES, MPI.BYTE, 1 - pair.getRank(), 0);
        }
        assertThat(Tool.performanceVariable("pml_ucx_rcache_misses").read()).isEqualTo(misses + 1);
    }

    private static void accessStopped(Intracomm pair, ByteBuffer buffer) throws MPIException, IOException {
        long[] pid = {ProcessHandle.current().pid()};
        byte[] data = World.bytes(BYTES, 1);
        byte[] seen = new byte[BYTES];
        try (Win win = new Win(buffer, BYTES, 1, MPI.INFO_NULL, pair)) {
            pair.bcast(pid, 1, MPI.LONG, 1);
            if (pair.getRank() == 0) {
                // Soft-RoCE lacks some of the atomic operations that UCX wants, so the lock is the target's to grant.
                win.lock(MPI.LOCK_EXCLUSIVE, 1, 0);
                try (Stopped target = new Stopped(pid[0], 120)) {
                    win.put(data, BYTES, MPI.BYTE, 1, 0, BYTES, MPI.BYTE);
                    win.flush(1);
                    win.get(seen, BYTES, MPI.BYTE, 1, 0, BYTES, MPI.BYTE);
                    win.flush(1);
                    assertThat(target.isStill()).isTrue();
                }
                win.unlock(1);
                World.assertSame(data, seen);
            }
        }
    }
}
