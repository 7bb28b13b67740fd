package io.verbena.bench.kernel;

import mpi.Comm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;

/** An 8-byte ping-pong behind a queue of posted receives, or of unexpected messages, with other tags. */
final class DeepQueue implements Kernel {
    private final Comm world = MPI.COMM_WORLD;
    private final PingPong pingPong;
    private final boolean posted;
    private final int peer;
    private final Request[] idle;
    private final Object word;

    DeepQueue(Storage storage, int depth, boolean posted) throws MPIException {
        this.posted = posted;
        pingPong = new PingPong(storage, Long.BYTES, false);
        peer = 1 - world.getRank();
        word = storage.longs(Long.BYTES);
        idle = new Request[depth];
        for (int i = 0; i < depth; i++) {
            Object own = storage.longs(Long.BYTES);
            idle[i] = posted
                    ? world.iRecv(own, Long.BYTES, MPI.BYTE, peer, 1 + i)
                    : world.iSend(own, Long.BYTES, MPI.BYTE, peer, 1 + i);
        }
    }

    @Override
    public double run(long repeats) throws MPIException {
        return pingPong.run(repeats);
    }

    @Override
    public void check() {
        pingPong.check();
    }

    @Override
    public void close() throws MPIException {
        for (int i = 0; i < idle.length; i++) {
            if (posted) {
                world.send(word, Long.BYTES, MPI.BYTE, peer, 1 + i);
            } else {
                world.recv(word, Long.BYTES, MPI.BYTE, peer, 1 + i);
            }
        }
        Request.waitAll(idle);
    }
}
