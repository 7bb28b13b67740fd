package io.verbena.system.coll;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.junit.MpiTest;
import io.verbena.system.harness.AlsoOnUcc;
import io.verbena.system.harness.EveryTransport;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import org.junit.jupiter.api.Test;

/** Short calls take a fast path or a cached schedule on some ranks while others plan them, and must still meet. */
@MpiTest(ranks = 4, launches = EveryTransport.class)
@AlsoOnUcc
class RepeatedCallsTest {
    private static final int[] COUNTS = {1, 3, 20, 400};

    private static int[] values(int call, int rank, int from, int count) {
        return IntStream.range(from, from + count)
                .map(i -> call * 31 + rank * 1009 + i)
                .toArray();
    }

    @Test
    void everyKindGivesItsOwnResultOnNewBuffers() throws MPIException {
        Intracomm comm = MPI.COMM_WORLD.dup();
        int rank = comm.getRank();
        int size = comm.getSize();
        Random shared = new Random(11);
        Random own = new Random(rank);
        // The same bytes as INT, but not as one run from the start, so a call with it is always planned.
        Datatype shifted = Datatype.createIndexed(new int[] {1}, new int[] {1}, MPI.INT);
        shifted.commit();
        for (int i = 0; i < 3000; i++) {
            int call = i;
            // At first few shapes, which are all kept; then more than are.
            int count = COUNTS[shared.nextInt(i < 1500 ? 1 : COUNTS.length)];
            int root = shared.nextInt(i < 1500 ? 1 : size);
            int skip = own.nextInt(4) == 0 ? 1 : 0;
            boolean inPlace = own.nextBoolean();
            Datatype type = skip == 0 ? MPI.INT : shifted;
            int[] in = new int[skip + count * size];
            System.arraycopy(values(call, rank, 0, count * size), 0, in, skip, count * size);
            int[] out = new int[skip + count * size];
            int kind = shared.nextInt(9);
            int[] expected = switch (kind) {
                case 0 -> {
                    comm.barrier();
                    yield new int[0];
                }
                case 1 -> {
                    out = in;
                    comm.bcast(out, count, type, root);
                    yield values(call, root, 0, count);
                }
                case 2, 3, 4 -> {
                    if (inPlace) {
                        out = in;
                    }
                    reduce(comm, kind, inPlace ? null : in, out, count, type, root);
                    int ranks = kind == 4 ? rank + 1 : size;
                    yield kind == 3 && rank != root
                            ? new int[0]
                            : IntStream.range(0, count)
                                    .map(at -> ranks * (call * 31 + at) + 1009 * ranks * (ranks - 1) / 2)
                                    .toArray();
                }
                case 5 -> {
                    comm.gather(in, count, type, out, count, type, root);
                    yield rank == root ? blocks(call, size, 0, count) : new int[0];
                }
                case 6 -> {
                    comm.scatter(in, count, type, out, count, type, root);
                    yield values(call, root, rank * count, count);
                }
                case 7 -> {
                    if (inPlace) {
                        System.arraycopy(in, skip, out, skip + rank * count, count);
                        comm.allGather(out, count, type);
                    } else {
                        comm.allGather(in, count, type, out, count, type);
                    }
                    yield blocks(call, size, 0, count);
                }
                default -> {
                    comm.allToAll(in, count, type, out, count, type);
                    yield blocks(call, size, rank * count, count);
                }
            };
            assertThat(Arrays.copyOfRange(out, skip, skip + expected.length))
                    .as("call %d, of kind %d", call, kind)
                    .isEqualTo(expected);
        }
        shifted.free();
        comm.free();
    }

    private static void reduce(Intracomm comm, int kind, int[] in, int[] out, int count, Datatype type, int root)
            throws MPIException {
        if (in == null) {
            switch (kind) {
                case 2 -> comm.allReduce(out, count, type, MPI.SUM);
                case 3 -> comm.reduce(out, count, type, MPI.SUM, root);
                default -> comm.scan(out, count, type, MPI.SUM);
            }
        } else {
            switch (kind) {
                case 2 -> comm.allReduce(in, out, count, type, MPI.SUM);
                case 3 -> comm.reduce(in, out, count, type, MPI.SUM, root);
                default -> comm.scan(in, out, count, type, MPI.SUM);
            }
        }
    }

    private static int[] blocks(int call, int size, int from, int count) {
        return IntStream.range(0, size)
                .flatMap(rank -> Arrays.stream(values(call, rank, from, count)))
                .toArray();
    }
}
