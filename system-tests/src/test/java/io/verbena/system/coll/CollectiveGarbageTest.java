package io.verbena.system.coll;

import static mpi.MPI.SUM;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.verbena.junit.MpiTest;
import io.verbena.system.harness.EveryTransport;
import io.verbena.system.harness.Transports;
import java.lang.management.ManagementFactory;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Prequest;
import mpi.Request;
import org.junit.jupiter.api.Test;

/** One transport is enough, since the collectives' own code is the same on all. UCC has a path of its own. */
@MpiTest(ranks = 4, launches = EveryTransport.class)
@Transports({"sm", "ucc"})
class CollectiveGarbageTest {
    @Test
    void blockingAndPersistentCallsAllocateNothing() throws MPIException {
        Intracomm comm = MPI.COMM_WORLD;
        double[] in = new double[50_000];
        double[] out = new double[in.length];
        Object direct = MPI.newDoubleBuffer(in.length);
        Prequest[] persistent = {
            comm.allReduceInit(new double[2], 2, MPI.DOUBLE, SUM, MPI.INFO_NULL),
            comm.scanInit(new double[2], 2, MPI.DOUBLE, SUM, MPI.INFO_NULL)
        };
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long least = Long.MAX_VALUE;
        long[] worstOfAll = {least};
        for (int round = 0; round < 10 && worstOfAll[0] > 0; round++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < 20; i++) {
                comm.allReduce(in, out, 2, MPI.DOUBLE, SUM);
                Prequest.startAll(persistent);
                Request.waitAll(persistent);
                comm.barrier();
                comm.bcast(in, 8, MPI.DOUBLE, 1);
                comm.allToAll(in, 2, MPI.DOUBLE, out, 2, MPI.DOUBLE);
                comm.scan(in, out, 2, MPI.DOUBLE, SUM);
                comm.allReduce(in, out, i == 0 ? in.length : 1000, MPI.DOUBLE, SUM);
                comm.allReduce(direct, i == 0 ? in.length : 1000, MPI.DOUBLE, SUM);
            }
            least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
            comm.allReduce(new long[] {least}, worstOfAll, 1, MPI.LONG, MPI.MAX);
        }
        persistent[0].free();
        persistent[1].free();
        assertThat(least).isZero();
    }
}
