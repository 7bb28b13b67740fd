package io.verbena.system.data;

import static io.verbena.system.data.World.assertFails;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.verbena.system.harness.EveryTransport;
import io.verbena.system.harness.Stopped;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import mpi.Comm;
import mpi.Datatype;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The calls that move a window's data. */
interface WindowChecks {
    @ParameterizedTest
    @EnumSource
    default void randomTypesArePutGotAndAccumulatedAsTheModelSays(Exposed.Kind kind) throws MPIException {
        int next = World.neighbour(1);
        int previous = World.neighbour(-1);
        int first = 8 * List.of(Exposed.Kind.values()).indexOf(kind);
        for (int seed = first; seed < first + 6; seed++) {
            RandomType model = RandomType.of(new Random(seed), false);
            int count = model.count(seed);
            int n = count * model.indices().length;
            int[] before = World.ints(3 + count * model.extent(), 99);
            try (Exposed part = Exposed.of(kind, before.length)) {
                Win win = part.win();
                part.memory().put(0, before);
                win.fence(0);
                win.put(
                        World.direct(World.ints(n, World.rank())),
                        n,
                        model.element(),
                        next,
                        part.at(next, 3),
                        count,
                        model.type());
                win.fence(0);
                assertArrayEquals(
                        model.unpacked(World.ints(n, previous), before, 3),
                        World.contents(part.memory()),
                        "put, seed " + seed);
                win.fence(0);

                int[] old = new int[n];
                win.getAccumulate(
                        World.ints(n, 7),
                        n,
                        model.element(),
                        old,
                        n,
                        model.element(),
                        next,
                        part.at(next, 3),
                        count,
                        model.type(),
                        MPI.SUM);
                win.fence(0);
                assertArrayEquals(World.ints(n, World.rank()), old, "old values, seed " + seed);

                int[] got = before.clone();
                int[] sums = World.ints(n, 7);
                Arrays.setAll(sums, i -> sums[i] + old[i]);
                win.get(got, count, model.type(), next, part.at(next, 3), count, model.type());
                win.fence(MPI.MODE_NOSUCCEED);
                assertArrayEquals(model.unpacked(sums, before, 0), got, "get, seed " + seed);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    default void everySizeIsPutAndGotFromEveryKindOfMemory(Exposed.Kind kind) throws MPIException {
        int next = World.neighbour(1);
        try (Exposed part = Exposed.of(kind, 70_002);
                Arena confined = Arena.ofConfined();
                Arena shared = Arena.ofShared()) {
            Win win = part.win();
            win.lockAll(0);
            int seed = 0;
            for (int n : new int[] {0, 1, 2, 3, 493, 494, 495, 512, 513, 70_001}) {
                for (Arena arena : List.of(Arena.ofAuto(), confined, shared)) {
                    int[] values = World.ints(n, seed++);
                    MemorySegment back = arena.allocate(JAVA_INT, n);
                    win.rPut(values, n, MPI.INT, next, part.at(next, 1), n, MPI.INT)
                            .waitFor();
                    win.flush(next);
                    win.rGet(back, n, MPI.INT, next, part.at(next, 1), n, MPI.INT)
                            .waitFor();
                    assertArrayEquals(values, back.toArray(JAVA_INT));

                    values = World.ints(n, seed++);
                    int[] array = new int[n];
                    win.put(
                            back.copyFrom(MemorySegment.ofArray(values)),
                            n,
                            MPI.INT,
                            next,
                            part.at(next, 0),
                            n,
                            MPI.INT);
                    win.flushAll();
                    win.get(array, n, MPI.INT, next, part.at(next, 0), n, MPI.INT);
                    win.flushLocal(next);
                    assertArrayEquals(values, array);
                }
            }
            win.unlockAll();
        }
    }

    private static boolean isOffloaded() {
        return List.of("openib", "ucx-verbs", "ucx-rma").contains(EveryTransport.current());
    }

    @Test
    default void aTargetThatHasGrantedItsLockMayBeStopped() throws MPIException, IOException {
        assumeTrue(isOffloaded(), "messages need the target");
        long[] pid = {ProcessHandle.current().pid()};
        int[] data = World.ints(10_000, 1);
        int[] seen = new int[data.length];
        try (Exposed part = Exposed.of(Exposed.Kind.DIRECT, data.length)) {
            Win win = part.win();
            MPI.COMM_WORLD.bcast(pid, 1, MPI.LONG, 1);
            if (World.rank() == 0) {
                win.lock(MPI.LOCK_EXCLUSIVE, 1, 0);
                try (Stopped target = new Stopped(pid[0], 60)) {
                    win.put(data, data.length, MPI.INT, 1, 0, data.length, MPI.INT);
                    win.flush(1);
                    win.get(seen, data.length, MPI.INT, 1, 0, data.length, MPI.INT);
                    win.flush(1);
                    assertThat(target.isStill()).isTrue();
                }
                win.unlock(1);
                assertThat(seen).isEqualTo(data);
            }
        }
    }

    @Test
    default void eachTargetIsReachedByTheBestPath() throws MPIException {
        boolean offloaded = isOffloaded();
        int target = World.neighbour(2);
        for (Exposed.Kind kind : List.of(Exposed.Kind.DIRECT, Exposed.Kind.ALLOCATED)) {
            try (Exposed part = Exposed.of(kind, 4000)) {
                long byRdma = World.counter("osc_rdma_bytes");
                long byMessages = World.counter("osc_pt2pt_bytes");
                part.win().fence(0);
                part.win().put(MPI.newIntBuffer(2000), 2000, MPI.INT, target, 0, 2000, MPI.INT);
                part.win().get(new int[2000], 2000, MPI.INT, target, 2000, 2000, MPI.INT);
                part.win().fence(0);
                int ranksHere;
                try (Comm host = MPI.COMM_WORLD.splitType(Comm.TYPE_SHARED, 0, MPI.INFO_NULL)) {
                    ranksHere = host.getSize();
                }
                long remote = kind == Exposed.Kind.ALLOCATED && ranksHere == World.SIZE ? 0 : 16_000;
                assertThat(World.counter("osc_rdma_bytes") - byRdma).isEqualTo(offloaded ? remote : 0);
                assertThat(World.counter("osc_pt2pt_bytes") - byMessages).isEqualTo(offloaded ? 0 : remote);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    default void atomicsLoseNoUpdateAndKeepTheirOrder(Exposed.Kind kind) throws MPIException {
        int rounds = 25;
        try (Exposed part = Exposed.of(kind, 3 + World.SIZE)) {
            Win win = part.win();
            int[] tickets = new int[rounds * World.SIZE];
            int[] one = {1};
            int[] seen = new int[1];
            win.lockAll(0);
            for (int i = 0; i < rounds; i++) {
                win.accumulate(one, 1, MPI.INT, 0, part.at(0, 0), 1, MPI.INT, MPI.SUM);
                win.accumulate(new int[] {i}, 1, MPI.INT, 0, part.at(0, 3 + World.rank()), 1, MPI.INT, MPI.REPLACE);
                win.fetchAndOp(one, seen, MPI.INT, 0, part.at(0, 1), MPI.SUM);
                win.flush(0);
                tickets[seen[0]]++;
                for (int guess = -1; seen[0] != guess; win.flush(0)) {
                    guess = seen[0];
                    win.compareAndSwap(new int[] {guess + 1}, new int[] {guess}, seen, MPI.INT, 0, part.at(0, 2));
                }
            }
            win.flushAll();
            MPI.COMM_WORLD.allReduce(tickets, tickets.length, MPI.INT, MPI.SUM);
            int[] all = new int[3 + World.SIZE];
            win.rGetAccumulate(
                            null,
                            0,
                            MPI.INT,
                            all,
                            all.length,
                            MPI.INT,
                            0,
                            part.at(0, 0),
                            all.length,
                            MPI.INT,
                            MPI.NO_OP)
                    .waitFor();
            win.unlockAll();
            assertThat(tickets).containsOnly(1);
            assertThat(all).containsExactly(100, 100, 100, 24, 24, 24, 24);
        }
    }

    @Test
    default void pairsAndBooleansAccumulate() throws MPIException {
        ByteBuffer memory = MPI.newByteBuffer(34);
        try (Win win = new Win(memory, 34, 1, MPI.INFO_NULL, MPI.COMM_WORLD)) {
            int rank = World.rank();
            ByteBuffer pairs = MPI.newByteBuffer(32)
                    .putDouble(0, rank)
                    .putInt(8, rank)
                    .putDouble(16, 9 - rank)
                    .putInt(24, rank);
            boolean[] flags = new boolean[2];
            win.fence(0);
            win.accumulate(pairs, 2, MPI.DOUBLE_INT, 1, 0, 2, MPI.DOUBLE_INT, MPI.MAXLOC);
            win.accumulate(new boolean[] {rank == 2, false}, 2, MPI.BOOLEAN, 1, 32, 2, MPI.BOOLEAN, MPI.LOR);
            win.fence(0);
            win.get(pairs, 2, MPI.DOUBLE_INT, 1, 0, 2, MPI.DOUBLE_INT);
            win.get(flags, 2, MPI.BOOLEAN, 1, 32, 2, MPI.BOOLEAN);
            win.fence(0);
            assertThat(List.<Object>of(pairs.getDouble(0), pairs.getInt(8), pairs.getDouble(16), pairs.getInt(24)))
                    .containsExactly(3.0, 3, 9.0, 0);
            assertThat(flags).containsExactly(true, false);
        }
    }

    @ParameterizedTest
    @EnumSource
    default void anAccessOutsideTheWindowOrTheBufferFailsAndChangesNothing(Exposed.Kind kind) throws MPIException {
        try (Exposed part = Exposed.of(kind, 1000)) {
            Win win = part.win();
            int[] data = World.ints(1001, 1);
            Datatype ends = World.committed(Datatype.createVector(2, 1, 1000, MPI.INT));
            win.lockAll(0);
            for (int target : new int[] {World.rank(), World.neighbour(1)}) {
                // Only its owner knows the bounds of a dynamic window, so there the failure comes with the flush.
                for (int n : new int[] {1, 1001}) {
                    assertFails(MPI.ERR_RMA_RANGE, () -> {
                        win.put(data, n, MPI.INT, target, part.at(target, 1001 - n), n, MPI.INT);
                        win.flush(target);
                    });
                }
                assertFails(
                        MPI.ERR_RMA_RANGE,
                        () -> win.rGet(new int[2], 2, MPI.INT, target, part.at(target, 0), 1, ends)
                                .waitFor());
                assertFails(MPI.ERR_RMA_RANGE, () -> {
                    win.accumulate(data, 2, MPI.INT, target, part.at(target, 0), 1, ends, MPI.SUM);
                    win.flush(target);
                });
                assertFails(MPI.ERR_RMA_RANGE, () -> win.put(data, 1, MPI.INT, target, Long.MAX_VALUE, 1, MPI.INT));
                assertFails(MPI.ERR_DISP, () -> win.put(data, 1, MPI.INT, target, -1, 1, MPI.INT));
                assertFails(
                        MPI.ERR_BUFFER, () -> win.put(new int[1], 2, MPI.INT, target, part.at(target, 0), 2, MPI.INT));
                assertFails(
                        MPI.ERR_BUFFER,
                        () -> win.get(MPI.newIntBuffer(1), 2, MPI.INT, target, part.at(target, 0), 2, MPI.INT));
                assertFails(
                        MPI.ERR_BUFFER,
                        () -> win.get(
                                MPI.newIntBuffer(1).asReadOnlyBuffer(),
                                1,
                                MPI.INT,
                                target,
                                part.at(target, 0),
                                1,
                                MPI.INT));
                assertFails(MPI.ERR_TYPE, () -> win.put(data, 2, MPI.INT, target, part.at(target, 0), 1, MPI.INT));
            }
            assertFails(MPI.ERR_RANK, () -> win.put(data, 1, MPI.INT, World.SIZE, 0, 1, MPI.INT));
            win.put(data, 1, MPI.INT, MPI.PROC_NULL, 0, 1, MPI.INT);
            win.unlockAll();
            win.fence(0);
            assertThat(World.contents(part.memory())).containsOnly(0);
        }
    }

    @Test
    default void memoryThatIsGoneCannotBeReached() throws MPIException {
        Exposed part = Exposed.of(Exposed.Kind.ALLOCATED, 1);
        part.win().fence(0);
        MemorySegment origin;
        try (Arena confined = Arena.ofConfined()) {
            origin = confined.allocate(JAVA_INT);
            part.win().put(origin, 1, MPI.INT, World.rank(), 0, 1, MPI.INT);
        }
        assertFails(MPI.ERR_BUFFER, () -> part.win().put(origin, 1, MPI.INT, World.rank(), 0, 1, MPI.INT));
        part.close();
        assertThatThrownBy(() -> part.memory().get(0)).isInstanceOf(IllegalStateException.class);
        assertFails(MPI.ERR_WIN, () -> part.win().fence(0));

        Arena arena = Arena.ofShared();
        try (Win win = new Win(arena.allocate(8), 8, 1, MPI.INFO_NULL, MPI.COMM_WORLD)) {
            win.setErrhandler(MPI.ERRORS_RETURN);
            arena.close();
            win.fence(0);
            assertFails(MPI.ERR_BUFFER, () -> win.put(new byte[8], 8, MPI.BYTE, World.rank(), 0, 8, MPI.BYTE));
            win.put(new byte[8], 8, MPI.BYTE, World.neighbour(1), 0, 8, MPI.BYTE);
            assertFails(MPI.ERR_RMA_RANGE, () -> win.fence(0));
        }
    }
}
