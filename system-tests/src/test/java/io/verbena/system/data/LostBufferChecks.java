package io.verbena.system.data;

import static io.verbena.system.data.World.SIZE;
import static io.verbena.system.data.World.assertFails;
import static io.verbena.system.data.World.contents;
import static io.verbena.system.data.World.ints;
import static io.verbena.system.data.World.neighbour;
import static io.verbena.system.data.World.rank;
import static io.verbena.system.data.World.shared;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import mpi.File;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.Request;
import mpi.Win;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Buffers that are not there, or that go away in mid-call. */
interface LostBufferChecks {
    @Test
    default void noRankGetsWrongValuesWhenAnotherClosesItsArena() throws MPIException {
        for (int count : new int[] {1, 4, 3000, 1 << 18}) {
            for (String call : List.of("allReduce", "bcast", "scan", "reduce")) {
                loseArena(call, count, 0);
                loseArena(call, count, 2);
            }
        }
    }

    private static void loseArena(String call, int count, int loser) throws MPIException {
        Intracomm comm = MPI.COMM_WORLD;
        Arena arena = Arena.ofShared();
        int[] input = new int[count];
        Arrays.fill(input, rank() + 1);
        MemorySegment data = arena.allocateFrom(JAVA_INT, input);
        // The others start once the arena is gone, so that it is missed in the middle of the call.
        if (rank() != loser) {
            comm.recv(null, 0, MPI.BYTE, loser, 0);
        }
        Request request = switch (call) {
            case "allReduce" -> comm.iAllReduce(data, count, MPI.INT, MPI.SUM);
            case "bcast" -> comm.iBcast(data, count, MPI.INT, 1);
            case "scan" -> comm.iScan(data, count, MPI.INT, MPI.SUM);
            default -> comm.iReduce(data, count, MPI.INT, MPI.SUM, 1);
        };
        if (rank() == loser) {
            arena.close();
            for (int other = 1; other < SIZE; other++) {
                comm.send(null, 0, MPI.BYTE, neighbour(other), 0);
            }
        }
        MPIException failure = catchThrowableOfType(MPIException.class, request::waitFor);
        if (rank() != loser) {
            int right = switch (call) {
                case "allReduce" -> 10;
                case "bcast" -> 2;
                case "scan" -> (rank() + 1) * (rank() + 2) / 2;
                default -> rank() == 1 ? 10 : rank() + 1;
            };
            long wrong = Arrays.stream(data.toArray(JAVA_INT))
                    .filter(value -> value != right)
                    .count();
            arena.close();
            assertThat(failure != null || wrong == 0)
                    .as("%s of %d: %d wrong", call, count, wrong)
                    .isTrue();
        }
        int[] sum = {1};
        comm.allReduce(sum, 1, MPI.INT, MPI.SUM);
        assertThat(sum).containsExactly(SIZE);
    }

    @Test
    default void anOperationThatThrowsOnOneRankSpoilsNoResultSilently() throws MPIException {
        int rank = rank();
        try (Op sum = Op.ofInts((a, b) -> Math.addExact(a + b, rank == 0 ? Integer.MAX_VALUE : 0), true)) {
            for (int count : new int[] {1, 4, 100_000}) {
                int[] data = new int[count];
                Arrays.fill(data, 1);
                Throwable failure = catchThrowable(() -> MPI.COMM_WORLD.allReduce(data, count, MPI.INT, sum));
                assertThat(failure != null || Arrays.stream(data).allMatch(value -> value == SIZE))
                        .isTrue();
            }
        }
    }

    @Test
    default void aMappedFileThatIsCutShortIsAnErrorInEveryCall(@TempDir Path folder) throws IOException, MPIException {
        Intracomm comm = MPI.COMM_WORLD;
        int bytes = 1 << 20;
        try (RandomAccessFile backing =
                        new RandomAccessFile(folder.resolve("mapped").toFile(), "rw");
                File file = World.create(shared(folder, "target"))) {
            ByteBuffer mapped = backing.getChannel()
                    .map(FileChannel.MapMode.READ_WRITE, 0, bytes)
                    .order(ByteOrder.nativeOrder());
            IntBuffer view = mapped.asIntBuffer();
            int count = view.capacity();
            comm.sendRecv(ints(count, rank()), count, MPI.INT, neighbour(1), 0, view, count, MPI.INT, neighbour(-1), 0);
            assertThat(contents(view)).isEqualTo(ints(count, neighbour(-1)));

            Request posted = comm.iRecv(view, count, MPI.INT, neighbour(-1), 1);
            backing.setLength(1);
            comm.barrier();
            comm.send(new int[count], count, MPI.INT, neighbour(1), 1);
            assertThat(assertFails(MPI.ERR_BUFFER, posted::waitFor)).hasMessageContaining("mapped file");
            for (Object buffer : List.of(mapped, view)) {
                assertRefused(buffer, count, file, "mapped file");
            }
        }
    }

    @Test
    default void anAddressThatTheHostCannotReachIsAnErrorInEveryCall(@TempDir Path folder) throws MPIException {
        try (File file = World.create(shared(folder, "target"));
                Arena arena = Arena.ofShared()) {
            MemorySegment nowhere = MemorySegment.ofAddress(64).reinterpret(64);
            for (Object buffer : List.of(nowhere, nowhere.reinterpret(arena, null), nowhere.asByteBuffer())) {
                assertRefused(buffer, 16, file, "mpi_cuda_support");
            }
        }
    }

    private static void assertRefused(Object buffer, int count, File file, String why) {
        Intracomm comm = MPI.COMM_WORLD;
        List<ThrowingCallable> calls = List.of(
                () -> comm.send(buffer, count, MPI.INT, neighbour(1), 2),
                () -> comm.recv(buffer, count, MPI.INT, neighbour(1), 2),
                () -> comm.bcast(buffer, count, MPI.INT, 0),
                () -> comm.pack(buffer, count, MPI.INT, new byte[4 * count], 0),
                () -> file.writeAt(0, buffer, count, MPI.INT),
                () -> new Win(buffer, (long) count, 1, MPI.INFO_NULL, comm).free());
        for (ThrowingCallable call : calls) {
            assertThat(assertFails(MPI.ERR_BUFFER, call)).hasMessageContaining(why);
        }
    }
}
