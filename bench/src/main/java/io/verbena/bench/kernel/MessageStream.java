package io.verbena.bench.kernel;

import java.util.Arrays;
import mpi.Comm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;

/** One message of a one-way stream. Rank 1 acknowledges each window of non-blocking sends. */
final class MessageStream implements Kernel {
    private static final int WINDOW = 64;

    private final Comm world = MPI.COMM_WORLD;
    private final boolean sender;
    private final int bytes;
    private final Object[] buffers = new Object[WINDOW];
    private final Request[] requests = new Request[WINDOW];

    MessageStream(Storage storage, int bytes) throws MPIException {
        this.bytes = bytes;
        sender = world.getRank() == 0;
        Arrays.setAll(buffers, i -> sender ? Values.filled(storage.longs(bytes), i) : storage.longs(bytes));
    }

    @Override
    public double run(long repeats) throws MPIException {
        for (long repeat = 0; repeat < repeats; repeat++) {
            window();
        }
        return (double) WINDOW * repeats;
    }

    @Override
    public void check() {
        for (int i = 0; !sender && i < WINDOW; i++) {
            Values.expectWords(buffers[i], i);
        }
    }

    private void window() throws MPIException {
        for (int i = 0; i < WINDOW; i++) {
            requests[i] = sender
                    ? world.iSend(buffers[i], bytes, MPI.BYTE, 1, 0)
                    : world.iRecv(buffers[i], bytes, MPI.BYTE, 0, 0);
        }
        Request.waitAll(requests);
        if (sender) {
            world.recv(buffers[0], 0, MPI.BYTE, 1, 1);
        } else {
            world.send(buffers[0], 0, MPI.BYTE, 0, 1);
        }
    }
}
