package io.verbena.system.api;

import static io.verbena.system.api.World.bytes;
import static io.verbena.system.api.World.isSender;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.junit.MpiTest;
import java.nio.ByteBuffer;
import mpi.Comm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import org.junit.jupiter.api.Test;

/** The helper's own interval is so long here that, without the progress thread, the rounds would pass the time limit. */
@MpiTest(mca = {"mpi_progress_thread=1", "mpi_helper_interval_us=10000000"})
class ProgressThreadTest {
    private static final int SIZE = 1 << 20;

    @Test
    void longMessagesArriveWhileTheReceiverMakesNoCall() throws MPIException, InterruptedException {
        Comm world = MPI.COMM_WORLD;
        ByteBuffer got = MPI.newByteBuffer(SIZE);
        for (int round = 0; round < 20; round++) {
            ByteBuffer message = ByteBuffer.wrap(bytes(SIZE, round));
            if (isSender(world)) {
                world.recv(null, 0, MPI.BYTE, 1, 1);
                Thread.sleep(5);
                world.send(message, SIZE, MPI.BYTE, 1, 0);
                continue;
            }
            Request receive = world.iRecv(got, SIZE, MPI.BYTE, 0, 0);
            world.send(null, 0, MPI.BYTE, 0, 1);
            while (got.mismatch(message) >= 0) {
                Thread.sleep(1);
            }
            assertThat(receive.waitStatus().getCount(MPI.BYTE)).isEqualTo(SIZE);
        }
    }
}
