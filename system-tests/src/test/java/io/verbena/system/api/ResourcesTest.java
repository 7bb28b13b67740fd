package io.verbena.system.api;

import static io.verbena.system.api.World.bytes;
import static io.verbena.system.api.World.fresh;
import static io.verbena.system.api.World.isSender;
import static io.verbena.system.api.World.partner;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.verbena.junit.MpiTest;
import io.verbena.system.harness.EveryTransport;
import io.verbena.system.harness.Transports;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import mpi.Comm;
import mpi.Datatype;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.Status;
import org.junit.jupiter.api.Test;

/** What messages cost in memory. The heap, and with it the direct memory, is far too small to hold a flood. */
@MpiTest(jvmOptions = "-Xmx64m", launches = EveryTransport.class)
@Transports({"sm", "tcp"})
class ResourcesTest {
    private static final int ROUNDS = 2000;
    private static final int STATUS_BYTES = 40;
    private static final int REQUEST_BYTES = 24;

    private interface Round {
        void run() throws MPIException;
    }

    @Test
    void tenMillionUnreceivedSendsAreHeldBack() throws MPIException {
        int messages = 10_000_000;
        try (Comm comm = fresh()) {
            int[] number = new int[1];
            if (isSender(comm)) {
                for (; number[0] < messages; number[0]++) {
                    comm.send(number, 1, MPI.INT, 1, 0);
                }
                return;
            }
            // Probing for another tag drives the transport, which would take in all that it is offered.
            for (double end = MPI.wtime() + 0.7; MPI.wtime() < end; ) {
                assertThat(comm.iProbe(0, 1)).isNull();
            }
            long before = residentBytes();
            int inOrder = 0;
            for (int i = 0; i < messages; i++) {
                comm.recv(number, 1, MPI.INT, 0, 0);
                inOrder += number[0] == i ? 1 : 0;
            }
            assertThat(inOrder).isEqualTo(messages);
            assertThat(Math.max(before, residentBytes())).isLessThan(400L << 20);
        }
    }

    @Test
    void aMessageAllocatesOnlyTheStatusOrRequestReturned() throws MPIException {
        try (Comm comm = fresh()) {
            int partner = partner(comm);
            Request[] both = new Request[2];
            for (int size : new int[] {8, 100_000}) {
                for (Object buffer : List.of(new byte[size], MPI.newByteBuffer(size))) {
                    Object other = MPI.newByteBuffer(size);
                    assertAllocatesAtMost(STATUS_BYTES, size, () -> {
                        if (partner == 1) {
                            comm.send(buffer, size, MPI.BYTE, partner, 0);
                        }
                        comm.recv(buffer, size, MPI.BYTE, partner, 0);
                        if (partner == 0) {
                            comm.send(buffer, size, MPI.BYTE, partner, 0);
                        }
                    });
                    assertAllocatesAtMost(2 * REQUEST_BYTES, size, () -> {
                        both[0] = comm.iRecv(buffer, size, MPI.BYTE, partner, 0);
                        both[1] = comm.iSend(other, size, MPI.BYTE, partner, 0);
                        Request.waitAll(both);
                    });
                }
            }
        }
    }

    @Test
    void aMessageMayExceedTwoGibibytes() throws MPIException {
        int block = 1 << 20;
        int blocks = 2049;
        long size = (long) block * blocks;
        MemorySegment pattern = MemorySegment.ofArray(bytes(block, 0));
        try (Comm comm = fresh();
                Arena arena = Arena.ofConfined();
                Datatype repeated = Datatype.createHVector(blocks, block, 0, MPI.BYTE)) {
            if (isSender(comm)) {
                repeated.commit();
                comm.send(pattern, 1, repeated, 1, 0);
                return;
            }
            MemorySegment got = arena.allocate(size);
            Status status = comm.recv(got, size, MPI.BYTE, 0, 0);
            assertThat(status.getCountX(MPI.BYTE)).isEqualTo(size);
            assertThat(status.getCount(MPI.BYTE)).isEqualTo(MPI.UNDEFINED);
            assertThat(LongStream.range(0, blocks)
                            .filter(i -> got.asSlice(i * block, block).mismatch(pattern) >= 0))
                    .isEmpty();
        }
    }

    /** Compilers and pools allocate now and then, so the best of a few batches counts; both ranks run as many. */
    private static void assertAllocatesAtMost(int bytesPerRound, int size, Round round) throws MPIException {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        int rounds = size > 1000 ? ROUNDS / 20 : ROUNDS;
        long[] least = {Long.MAX_VALUE};
        for (int batch = 0; batch < 30 && least[0] > bytesPerRound; batch++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < rounds; i++) {
                round.run();
            }
            least[0] = (threads.getCurrentThreadAllocatedBytes() - before) / rounds;
            MPI.COMM_WORLD.allReduce(least, 1, MPI.LONG, MPI.MAX);
        }
        assertThat(least[0]).as("bytes a round, with messages of %d", size).isLessThanOrEqualTo(bytesPerRound);
    }

    private static long residentBytes() {
        try {
            String status = Files.readString(Path.of("/proc/self/status"));
            return 1024 * Long.parseLong(status.replaceFirst("(?s).*VmRSS:\\s*(\\d+).*", "$1"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
