package io.verbena.system.data;

import static io.verbena.system.data.World.assertFails;
import static io.verbena.system.data.World.committed;
import static io.verbena.system.data.World.rank;
import static io.verbena.system.data.World.throwing;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static mpi.MPI.INFO_NULL;
import static mpi.MPI.INT;
import static mpi.MPI.SUM;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.Prequest;
import mpi.Request;
import org.junit.jupiter.api.Test;

/** What is special to persistent collectives. {@code CollectivesTest} runs each kind in its persistent form. */
interface PersistentChecks {
    @Test
    default void persistentCollectivesMayStartInAnyOrderAndAmongOtherCalls() throws MPIException {
        try (Intracomm comm = throwing()) {
            int[][] data = new int[12][1];
            List<Prequest> requests = new ArrayList<>();
            for (int i = 0; i < data.length; i++) {
                requests.add(
                        switch (i % 3) {
                            case 0 -> comm.allReduceInit(data[i], 1, INT, SUM, INFO_NULL);
                            case 1 -> comm.bcastInit(data[i], 1, INT, i % 4, INFO_NULL);
                            default -> comm.scanInit(data[i], 1, INT, SUM, INFO_NULL);
                        });
            }
            Random random = new Random(rank());
            for (int round = 0; round < 16; round++) {
                for (int i = 0; i < data.length; i++) {
                    data[i][0] = 100 * round + 10 * i + rank();
                }
                Collections.shuffle(requests, random);
                Prequest[] shuffled = requests.toArray(Prequest[]::new);
                Prequest.startAll(Arrays.copyOf(shuffled, 3 * rank()));
                comm.barrier();
                Prequest.startAll(Arrays.copyOfRange(shuffled, 3 * rank(), shuffled.length));
                Request.waitAll(shuffled);
                for (int i = 0; i < data.length; i++) {
                    int base = 100 * round + 10 * i;
                    int[] wanted = {4 * base + 6, base + i % 4, (rank() + 1) * base + rank() * (rank() + 1) / 2};
                    assertThat(data[i][0]).as("request %d, round %d", i, round).isEqualTo(wanted[i % 3]);
                }
            }
            for (Prequest request : requests) {
                request.free();
            }
        }
    }

    @Test
    default void aRootMayRunFarAheadOfTheOthers() throws MPIException {
        int[] value = new int[1];
        int[] sum = new int[1];
        try (Prequest bcast = MPI.COMM_WORLD.bcastInit(value, 1, INT, 1, INFO_NULL);
                Prequest reduce = MPI.COMM_WORLD.reduceInit(value, sum, 1, INT, SUM, 2, INFO_NULL)) {
            for (Prequest request : List.of(bcast, reduce)) {
                for (int round = 0; round < 200; round++) {
                    value[0] = round + rank();
                    request.start();
                    request.waitFor();
                    if (request.equals(bcast)) {
                        assertThat(value[0]).isEqualTo(round + 1);
                    } else if (rank() == 2) {
                        assertThat(sum[0]).isEqualTo(4 * round + 6);
                    }
                }
            }
        }
    }

    @Test
    default void aPersistentBarrierWaitsForTheLastRankEachTime() throws MPIException {
        try (Intracomm comm = throwing();
                Prequest barrier = comm.barrierInit(INFO_NULL)) {
            for (int round = 0; round < 14; round++) {
                boolean last = rank() == round % 4;
                if (!last) {
                    barrier.start();
                    assertThat(barrier.test()).isFalse();
                    assertFails(MPI.ERR_REQUEST, barrier::start);
                }
                comm.barrier();
                if (last) {
                    barrier.start();
                }
                barrier.waitFor();
                assertThat(barrier.isNull()).isFalse();
            }
        }
    }

    @Test
    default void aPersistentCallOutlivesItsArguments() throws MPIException {
        Intracomm comm = throwing();
        Datatype everyOther = committed(Datatype.createVector(2, 1, 2, INT));
        Op digits = Op.ofInts((left, right) -> left * (right < 10 ? 10 : right < 100 ? 100 : 1000) + right, false);
        int[] counts = {1, 1, 1, 1};
        int[] displs = {3, 2, 1, 0};
        int[] own = new int[3];
        int[] all = new int[12];
        int[] number = new int[1];
        Prequest[] both = {
            comm.allGathervInit(own, 1, everyOther, all, counts, displs, everyOther, INFO_NULL),
            comm.allReduceInit(own, number, 1, INT, digits, INFO_NULL)
        };
        Arrays.fill(counts, -1);
        Arrays.fill(displs, 99);
        everyOther.free();
        digits.free();
        comm.free();
        for (int n = 1; n < 4; n++) {
            own[0] = rank() + n;
            own[2] = -own[0];
            Arrays.fill(all, 9 * n);
            Prequest.startAll(both);
            Request.waitAll(both);
            int gap = 9 * n;
            assertThat(all).containsExactly(3 + n, gap, -3 - n, 2 + n, gap, -2 - n, 1 + n, gap, -1 - n, n, gap, -n);
            assertThat(number[0]).isEqualTo(123 + 1111 * n);
        }
        both[0].free();
        both[1].free();
    }

    @Test
    default void persistentCallsOfAnySizeRepeat() throws MPIException {
        for (int count : new int[] {0, 300, 5000, 150_001}) {
            int[] out = new int[count];
            int[] in = new int[count];
            try (Prequest sum = MPI.COMM_WORLD.allReduceInit(out, in, count, INT, SUM, INFO_NULL)) {
                for (int round = 0; round < (count > 5000 ? 3 : 11); round++) {
                    int base = round;
                    int rank = rank();
                    Arrays.setAll(out, i -> i + base * rank);
                    sum.start();
                    sum.waitFor();
                    assertThat(Arrays.mismatch(
                                    in,
                                    IntStream.range(0, count)
                                            .map(i -> 4 * i + 6 * base)
                                            .toArray()))
                            .isNegative();
                }
            }
        }
    }

    @Test
    default void aPersistentCallThatIsLetGoOfStillEnds() throws Exception {
        try (Intracomm comm = throwing()) {
            int[] sum = {rank()};
            Prequest request = comm.allReduceInit(sum, 1, INT, SUM, INFO_NULL);
            request.start();
            request.toFuture().get(60, TimeUnit.SECONDS);
            assertThat(sum[0]).isEqualTo(6);
            request.start();
            if (rank() != 0) {
                request.waitFor();
                assertThat(sum[0]).isEqualTo(24);
            }
            request.free();
            assertFails(MPI.ERR_REQUEST, request::start);
            comm.barrier();
        }
    }

    @Test
    default void aPersistentCallReportsMistakes() throws MPIException {
        try (Intracomm comm = throwing()) {
            int[] four = new int[4];
            assertFails(MPI.ERR_ROOT, () -> comm.bcastInit(four, 1, INT, 4, INFO_NULL));
            assertFails(MPI.ERR_BUFFER, () -> comm.allGatherInit(four, 2, INT, INFO_NULL));
            assertFails(MPI.ERR_OP, () -> comm.allReduceInit(four, 1, INT, MPI.MAXLOC, INFO_NULL));
            assertFails(MPI.ERR_TOPOLOGY, () -> comm.neighborAllGatherInit(four, 1, INT, four, 1, INT, INFO_NULL));
            int[] ones = {1, 1, 1, 1};
            int[] displs = {0, 1, 2, 3};
            try (Prequest tooLong =
                    comm.gathervInit(ones, rank() == 3 ? 2 : 1, INT, four, ones, displs, INT, 0, INFO_NULL)) {
                for (int round = 0; round < 2; round++) {
                    tooLong.start();
                    if (rank() == 0) {
                        assertFails(MPI.ERR_TRUNCATE, tooLong::waitFor);
                    } else {
                        tooLong.waitFor();
                    }
                }
            }
            for (Arena arena : List.of(Arena.ofShared(), Arena.ofConfined())) {
                try (Prequest lost = comm.allReduceInit(arena.allocate(JAVA_INT), 1, INT, SUM, INFO_NULL)) {
                    for (int round = 0; round < 12; round++) {
                        lost.start();
                        lost.waitFor();
                    }
                    arena.close();
                    assertFails(MPI.ERR_BUFFER, lost::start);
                }
            }
        }
    }
}
