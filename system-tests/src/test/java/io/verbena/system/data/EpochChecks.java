package io.verbena.system.data;

import static io.verbena.system.data.World.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import mpi.Comm;
import mpi.Group;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Making windows, and synchronizing them. */
interface EpochChecks {
    @ParameterizedTest
    @EnumSource
    default void anAccessWaitsForItsTargetsPost(Exposed.Kind kind) throws MPIException {
        int next = World.neighbour(1);
        try (Exposed part = Exposed.of(kind, 2);
                Group all = part.win().getGroup()) {
            Win win = part.win();
            for (int round = 1; round <= 20; round++) {
                part.memory().put(0, round);
                int[] got = new int[1];
                win.post(all.incl(new int[] {World.neighbour(-1)}), 0);
                win.start(all.incl(new int[] {next}), 0);
                win.get(got, 1, MPI.INT, next, part.at(next, 0), 1, MPI.INT);
                win.put(new int[] {-round}, 1, MPI.INT, next, part.at(next, 1), 1, MPI.INT);
                win.complete();
                if (round % 2 == 0) {
                    win.waitFor();
                } else {
                    while (!win.test()) {
                        Thread.onSpinWait();
                    }
                }
                assertThat(List.of(got[0], part.memory().get(1))).containsExactly(round, -round);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    default void anExclusiveLockKeepsOutLocalAndRemoteRanksAlike(Exposed.Kind kind) throws MPIException {
        try (Exposed part = Exposed.of(kind, 1)) {
            int[] value = new int[1];
            for (int i = 0; i < 25; i++) {
                increment(part, value);
            }
            MPI.COMM_WORLD.barrier();
            part.win().lock(MPI.LOCK_SHARED, 0, 0);
            part.win().get(value, 1, MPI.INT, 0, part.at(0, 0), 1, MPI.INT);
            part.win().unlock(0);
            assertThat(value).containsExactly(100);
        }
    }

    @ParameterizedTest
    @EnumSource
    default void aTargetThatOnlyComputesIsStillServed(Exposed.Kind kind) throws MPIException {
        try (Exposed part = Exposed.of(kind, 1)) {
            MPI.COMM_WORLD.barrier();
            if (World.rank() != 0) {
                increment(part, new int[1]);
            }
            // Rank 0 calls no MPI until all others have been through; were they stuck, the test's time would run out.
            while (World.rank() == 0 && part.memory().get(0) < World.SIZE - 1) {
                VarHandle.acquireFence();
                LockSupport.parkNanos(100_000);
            }
            part.win().fence(0);
            assertThat(part.memory().get(0)).isEqualTo(World.rank() == 0 ? World.SIZE - 1 : 0);
        }
    }

    @Test
    default void aTargetWhoseCallsNeverWaitIsStillServed() throws MPIException {
        ByteBuffer memory = MPI.newByteBuffer(World.SIZE);
        try (Win win = new Win(memory, World.SIZE, 1, MPI.INFO_NULL, MPI.COMM_WORLD)) {
            if (World.rank() == 1) {
                win.lock(MPI.LOCK_SHARED, 0, 0);
                win.put(new byte[] {7}, 1, MPI.BYTE, 0, 0, 1, MPI.BYTE);
                win.unlock(0);
            }
            while (World.rank() == 0 && win.getBuffer().get(0) == 0) {
                VarHandle.acquireFence();
            }
            win.fence(0);
            assertThat(memory.get(0)).isEqualTo((byte) (World.rank() == 0 ? 7 : 0));
        }
    }

    @Test
    default void slicesAreAttachedFoundAndDetached() throws MPIException {
        try (Win win = new Win(MPI.INFO_NULL, MPI.COMM_SELF)) {
            win.setErrhandler(MPI.ERRORS_RETURN);
            for (IntBuffer all : List.of(MPI.newIntBuffer(30), IntBuffer.allocate(30))) {
                IntBuffer middle = all.slice(10, 10);
                win.attach(middle, 10);
                assertFails(MPI.ERR_RMA_ATTACH, () -> win.attach(all, 11));
                assertFails(MPI.ERR_RMA_ATTACH, () -> win.attach(all.slice(19, 5), 5));
                win.attach(all, 10);
                long address = win.getAddress(all.slice(12, 1));
                assertThat(address).isEqualTo(win.getAddress(middle) + 2 * Integer.BYTES);
                assertFails(MPI.ERR_BASE, () -> win.getAddress(all.slice(20, 1)));
                assertFails(MPI.ERR_BASE, () -> win.detach(all.slice(12, 1)));
                win.fence(0);
                win.put(new int[] {5}, 1, MPI.INT, 0, address, 1, MPI.INT);
                win.fence(0);
                win.detach(middle);
                win.put(new int[] {6}, 1, MPI.INT, 0, address, 1, MPI.INT);
                assertFails(MPI.ERR_RMA_RANGE, () -> win.fence(0));
                assertThat(all.get(12)).isEqualTo(5);
            }
        }
    }

    private static void increment(Exposed part, int[] value) throws MPIException {
        Win win = part.win();
        win.lock(MPI.LOCK_EXCLUSIVE, 0, 0);
        win.get(value, 1, MPI.INT, 0, part.at(0, 0), 1, MPI.INT);
        win.flush(0);
        value[0]++;
        win.put(value, 1, MPI.INT, 0, part.at(0, 0), 1, MPI.INT);
        win.unlock(0);
    }

    @Test
    default void threadsShareOneEpoch() throws Exception {
        try (Exposed part = Exposed.of(Exposed.Kind.DIRECT, 1000)) {
            int next = World.neighbour(1);
            int[] ones = new int[1000];
            Arrays.fill(ones, 1);
            Callable<Void> work = () -> {
                for (int i = 0; i < 10; i++) {
                    part.win().accumulate(ones, 1000, MPI.INT, next, 0, 1000, MPI.INT, MPI.SUM);
                    part.win().flush(next);
                }
                return null;
            };
            part.win().lockAll(0);
            try (var pool = Executors.newFixedThreadPool(3)) {
                for (var done : pool.invokeAll(List.of(work, work, work))) {
                    done.get();
                }
            }
            part.win().unlockAll();
            part.win().fence(0);
            assertThat(World.contents(part.memory())).containsOnly(30);
        }
    }

    @Test
    default void theRanksOfAHostLoadAndStoreASharedWindow() throws MPIException {
        try (Comm host = MPI.COMM_WORLD.splitType(Comm.TYPE_SHARED, 0, MPI.INFO_NULL);
                Win win = new Win(host.getRank(), 1, MPI.INFO_NULL, host, MPI.newLongBuffer(0), Win.FLAVOR_SHARED)) {
            win.lockAll(MPI.MODE_NOCHECK);
            if (host.getRank() > 0) {
                win.getBuffer().putLong(0, 10L * host.getRank());
            }
            win.sync();
            host.barrier();
            win.sync();
            for (int rank = 1; rank < host.getSize(); rank++) {
                MemorySegment before = win.getSegment(rank - 1);
                assertThat(win.getBuffer(rank).capacity()).isEqualTo(rank * Long.BYTES);
                assertThat(win.getBuffer(rank).getLong(0)).isEqualTo(10L * rank);
                assertThat(win.getSegment(rank).address()).isEqualTo(before.address() + before.byteSize());
            }
            win.unlockAll();
            assertThat(win.getAttr(MPI.WIN_SIZE)).isEqualTo(host.getRank() * Long.BYTES);
            assertThat(win.getAttr(MPI.WIN_DISP_UNIT)).isEqualTo(Long.BYTES);
        }
    }

    @Test
    default void oneRanksMistakeInMakingAWindowFailsOnAll() throws MPIException {
        try (Intracomm comm = MPI.COMM_WORLD.dup()) {
            comm.setErrhandler(MPI.ERRORS_RETURN);
            boolean odd = World.rank() == 1;
            assertFails(MPI.ERR_SIZE, () -> new Win(MPI.newIntBuffer(4), odd ? 5 : 4, 1, MPI.INFO_NULL, comm));
            assertFails(MPI.ERR_DISP, () -> new Win(MPI.newIntBuffer(4), 4, odd ? 0 : 1, MPI.INFO_NULL, comm));
            assertFails(MPI.ERR_NO_MEM, () -> new Win(odd ? 1L << 50 : 8, 1, MPI.INFO_NULL, comm, Win.FLAVOR_PRIVATE));
        }
    }

    @Test
    default void callsOutOfTheirEpochAreRefused() throws MPIException {
        try (Exposed part = Exposed.of(Exposed.Kind.DIRECT, 1)) {
            Win win = part.win();
            assertFails(MPI.ERR_RMA_SYNC, () -> win.put(new int[1], 1, MPI.INT, 0, 0, 1, MPI.INT));
            assertFails(MPI.ERR_RMA_SYNC, () -> win.unlock(0));
            assertFails(MPI.ERR_RMA_SYNC, () -> win.flush(0));
            assertFails(MPI.ERR_RMA_SYNC, win::complete);
            assertFails(MPI.ERR_RMA_SYNC, win::waitFor);
            assertFails(MPI.ERR_LOCKTYPE, () -> win.lock(7, 0, 0));
            assertFails(MPI.ERR_RMA_FLAVOR, () -> win.attach(new int[1], 1));
            win.lock(MPI.LOCK_SHARED, 0, 0);
            assertFails(MPI.ERR_RMA_SYNC, win::free);
            assertFails(MPI.ERR_OP, () -> win.accumulate(new int[1], 1, MPI.INT, 0, 0, 1, MPI.INT, MPI.NO_OP));
            win.unlock(0);
        }
    }
}
