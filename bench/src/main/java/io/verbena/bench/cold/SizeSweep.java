package io.verbena.bench.cold;

import java.nio.ByteBuffer;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** A latency benchmark as users write one: a ping-pong that walks through the sizes. Prints the time one way for each. */
final class SizeSweep {
    private static final int LARGEST = 4 << 20;
    private static final int UNTIMED = 100;
    private static final int TIMED = 1000;

    private SizeSweep() {}

    static void run() throws MPIException {
        Intracomm world = MPI.COMM_WORLD;
        int rank = world.getRank();
        ByteBuffer out = MPI.newByteBuffer(LARGEST);
        ByteBuffer in = MPI.newByteBuffer(LARGEST);
        double[] seconds = new double[Integer.numberOfTrailingZeros(LARGEST) + 1];
        for (int power = 0; power < seconds.length; power++) {
            int bytes = 1 << power;
            long start = 0;
            world.barrier();
            for (int trip = -UNTIMED; trip < TIMED; trip++) {
                if (trip == 0) {
                    start = System.nanoTime();
                }
                out.put(bytes - 1, (byte) trip);
                if (rank == 0) {
                    world.send(out, bytes, MPI.BYTE, 1, 0);
                }
                world.recv(in, bytes, MPI.BYTE, 1 - rank, 0);
                if (rank == 1) {
                    world.send(out, bytes, MPI.BYTE, 0, 0);
                }
                if (in.get(bytes - 1) != (byte) trip) {
                    world.abort(3);
                }
            }
            seconds[power] = (System.nanoTime() - start) / 1e9 / (2 * TIMED);
        }
        for (int power = 0; rank == 0 && power < seconds.length; power++) {
            ColdJob.report(1 << power, seconds[power]);
        }
    }
}
