package io.verbena.system.data;

import static io.verbena.system.data.World.assertFails;
import static io.verbena.system.data.World.ints;
import static io.verbena.system.data.World.neighbour;
import static io.verbena.system.data.World.throwing;
import static mpi.MPI.INT;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import mpi.Comm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import org.junit.jupiter.api.Test;

/** The buffers of buffered sends. The messages are long, so that none leaves before it is received. */
interface BufferingChecks {
    int LONG = 100_000;
    int ROOM = 4 * LONG + MPI.BSEND_OVERHEAD;

    private static void receive(Comm comm, int tag) throws MPIException {
        int[] in = new int[LONG];
        comm.recv(in, LONG, INT, neighbour(-1), tag);
        assertThat(Arrays.mismatch(in, ints(LONG, tag))).isNegative();
    }

    private static void send(Comm comm, int tag) throws MPIException {
        int[] out = ints(LONG, tag);
        comm.bSend(out, (long) LONG, INT, neighbour(1), tag);
        Arrays.fill(out, 0);
    }

    @Test
    default void aCommunicatorWithABufferUsesNoOther() throws MPIException {
        byte[] ofProcess = new byte[2 * ROOM];
        byte[] own = new byte[ROOM];
        try (Intracomm comm = throwing()) {
            MPI.attachBuffer(ofProcess);
            comm.attachBuffer(own);
            assertFails(MPI.ERR_BUFFER, () -> comm.attachBuffer(own));
            try (Intracomm copy = comm.dup()) {
                send(comm, 1);
                assertFails(MPI.ERR_BUFFER, () -> send(comm, 2));
                MPI.flushBuffer();
                send(copy, 3);
                copy.flushBuffer();
                Request flush = MPI.iFlushBuffer();
                assertThat(flush.test()).isFalse();
                comm.barrier();
                receive(copy, 3);
                flush.waitFor();
                receive(comm, 1);
                assertThat(copy.detachBuffer()).isNull();
            }
            assertThat(comm.detachBuffer()).isSameAs(own);
            send(comm, 4);
            send(comm, 5);
            receive(comm, 5);
            receive(comm, 4);
            assertThat(MPI.detachBuffer()).isSameAs(ofProcess);
        }
    }

    @Test
    default void anAutomaticBufferTakesAllAndAFlushWaitsOnlyForEarlierMessages() throws MPIException {
        try (Intracomm comm = throwing()) {
            comm.attachBuffer(MPI.BUFFER_AUTOMATIC);
            for (int tag = 0; tag < 3; tag++) {
                send(comm, tag);
            }
            Request flush = comm.iFlushBuffer();
            send(comm, 3);
            receive(comm, 2);
            receive(comm, 0);
            assertThat(flush.test()).isFalse();
            comm.barrier();
            receive(comm, 1);
            flush.waitFor();
            comm.barrier();
            receive(comm, 3);
            comm.flushBuffer();
            assertThat(comm.detachBuffer()).isSameAs(MPI.BUFFER_AUTOMATIC);
            assertFails(MPI.ERR_BUFFER, () -> send(comm, 4));
        }
    }
}
