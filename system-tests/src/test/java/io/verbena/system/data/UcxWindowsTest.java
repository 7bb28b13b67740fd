package io.verbena.system.data;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.junit.MpiTest;
import io.verbena.system.harness.EveryTransport;
import io.verbena.system.harness.Stopped;
import io.verbena.system.harness.Transports;
import java.io.IOException;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Windows on UCX's puts, gets and atomic operations. Ranks 0 and 1 pose as one host, and 2 and 3 as another. */
@MpiTest(ranks = 4, threadMultiple = true, launches = EveryTransport.class)
@Transports("ucx-rma")
class UcxWindowsTest implements WindowChecks, EpochChecks {
    /** More than one piece of an accumulate. */
    private static final int COUNT = 50_000;

    @ParameterizedTest
    @EnumSource(names = {"DIRECT", "ALLOCATED"})
    void aTargetThatIsStoppedIsLockedWrittenReadAndUpdated(Exposed.Kind kind) throws MPIException, IOException {
        long[] pid = {ProcessHandle.current().pid()};
        MPI.COMM_WORLD.bcast(pid, 1, MPI.LONG, 2);
        try (Exposed part = Exposed.of(kind, COUNT)) {
            Win win = part.win();
            int[] data = IntStream.range(0, COUNT).toArray();
            int[] seen = new int[COUNT];
            int[] old = new int[2];
            MPI.COMM_WORLD.barrier();
            if (World.rank() == 0) {
                long byMessages = World.counter("osc_pt2pt_bytes");
                try (Stopped target = new Stopped(pid[0], 20)) {
                    win.lock(MPI.LOCK_EXCLUSIVE, 2, 0);
                    win.put(data, COUNT, MPI.INT, 2, 0, COUNT, MPI.INT);
                    win.unlock(2);
                    win.lock(MPI.LOCK_SHARED, 2, 0);
                    win.accumulate(data, COUNT, MPI.INT, 2, 0, COUNT, MPI.INT, MPI.SUM);
                    win.flush(2);
                    win.get(seen, COUNT, MPI.INT, 2, 0, COUNT, MPI.INT);
                    win.flush(2);
                    win.fetchAndOp(new int[] {5}, old, MPI.INT, 2, 1, MPI.SUM);
                    win.compareAndSwap(new int[] {-1}, new int[] {7}, MPI.slice(old, 1), MPI.INT, 2, 1);
                    win.unlock(2);
                    assertThat(target.isStill()).isTrue();
                }
                assertThat(seen).isEqualTo(IntStream.of(data).map(n -> 2 * n).toArray());
                assertThat(old).containsExactly(2, 7);
                assertThat(World.counter("osc_pt2pt_bytes")).isEqualTo(byMessages);
            }
            MPI.COMM_WORLD.barrier();
            assertThat(part.memory().get(1)).isEqualTo(World.rank() == 2 ? -1 : 0);
        }
    }

    /** The owner, its neighbour and the others each have their own way, and those with gaps go by messages. */
    @ParameterizedTest
    @EnumSource(names = {"DIRECT", "ALLOCATED"})
    void accumulatesOnEveryPathExcludeOneAnother(Exposed.Kind kind) throws MPIException {
        int rounds = 200;
        Datatype ends = World.committed(Datatype.createVector(2, 1, 2, MPI.INT));
        try (Exposed part = Exposed.of(kind, 3)) {
            int[] ones = {1, 1, 1};
            long atomics = World.counter("osc_rdma_atomics");
            part.win().lockAll(0);
            for (int round = 0; round < rounds; round++) {
                part.win().accumulate(ones, 3, MPI.INT, 0, 0, 3, MPI.INT, MPI.SUM);
                part.win().accumulate(ones, 2, MPI.INT, 0, 0, 1, ends, MPI.SUM);
            }
            part.win().unlockAll();
            part.win().fence(0);
            assertThat(World.counter("osc_rdma_atomics") - atomics).isGreaterThanOrEqualTo(4L * rounds);
            int sum = World.rank() == 0 ? rounds * World.SIZE : 0;
            assertThat(World.contents(part.memory())).containsExactly(2 * sum, sum, 2 * sum);
        }
    }
}
