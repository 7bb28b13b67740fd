package org.example;

import io.netty.util.Version;
import mpi.Comm;
import mpi.MPI;
import mpi.MPIException;
import org.slf4j.LoggerFactory;

/** Adds up the squares of 1 to 1000, each rank taking its share. */
public final class Squares {
    public static void main(String[] args) throws MPIException {
        // This netty predates JDK 25, which warns of its use of sun.misc.Unsafe.
        System.setProperty("io.netty.noUnsafe", "true");
        MPI.Init(args);
        long sum = sum(MPI.COMM_WORLD, 1000);
        if (MPI.COMM_WORLD.getRank() == 0) {
            String netty = Version.identify().values().iterator().next().artifactVersion();
            LoggerFactory.getLogger(Squares.class)
                    .info("{} from {} ranks, beside netty {}", sum, MPI.COMM_WORLD.getSize(), netty);
        }
        MPI.Finalize();
    }

    static long sum(Comm comm, int last) throws MPIException {
        long[] sum = {0};
        for (long n = 1 + comm.getRank(); n <= last; n += comm.getSize()) {
            sum[0] += n * n;
        }
        comm.allReduce(sum, 1, MPI.LONG, MPI.SUM);
        return sum[0];
    }
}
