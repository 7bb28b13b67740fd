package io.verbena.bench.kernel;

import java.nio.LongBuffer;
import java.util.Arrays;
import mpi.Comm;
import mpi.MPI;
import mpi.MPIException;

/** One way of a round trip between two ranks, each of which sends from one buffer and receives into another. */
final class PingPong implements Kernel {
    private final Comm world = MPI.COMM_WORLD;
    private final int rank;
    private final int bytes;
    private final boolean touch;
    private final Object out;
    private final Object in;

    /** With {@code touch}, the data is written before each send and summed and checked after each receive. */
    PingPong(Storage storage, int bytes, boolean touch) throws MPIException {
        this.bytes = bytes;
        this.touch = touch;
        rank = world.getRank();
        out = Values.filled(storage.longs(bytes), rank);
        in = storage.longs(bytes);
    }

    @Override
    public double run(long repeats) throws MPIException {
        for (long i = 1; i <= repeats; i++) {
            if (rank == 0) {
                send(i);
            }
            receive(i);
            if (rank == 1) {
                send(i);
            }
        }
        return 2.0 * repeats;
    }

    @Override
    public void check() {
        if (!touch) {
            Values.expectWords(in, 1 - rank);
        }
    }

    private void send(long value) throws MPIException {
        if (touch) {
            fill(value);
        }
        world.send(out, bytes, MPI.BYTE, 1 - rank, 0);
    }

    private void receive(long value) throws MPIException {
        world.recv(in, bytes, MPI.BYTE, 1 - rank, 0);
        if (touch) {
            Values.require(sum() == value * (bytes / Long.BYTES), value);
        }
    }

    private void fill(long value) {
        if (out instanceof LongBuffer buffer) {
            for (int i = 0; i < bytes / Long.BYTES; i++) {
                buffer.put(i, value);
            }
        } else {
            Arrays.fill((long[]) out, value);
        }
    }

    private long sum() {
        long sum = 0;
        if (in instanceof LongBuffer buffer) {
            for (int i = 0; i < bytes / Long.BYTES; i++) {
                sum += buffer.get(i);
            }
        } else {
            for (long word : (long[]) in) {
                sum += word;
            }
        }
        return sum;
    }
}
