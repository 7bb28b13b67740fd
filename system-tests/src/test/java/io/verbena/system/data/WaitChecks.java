package io.verbena.system.data;

import static io.verbena.system.data.World.assertFails;
import static io.verbena.system.data.World.direct;
import static io.verbena.system.data.World.neighbour;
import static io.verbena.system.data.World.rank;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.nio.IntBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Message;
import mpi.Request;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** Waits that nothing would end but an interrupt or a cancellation. */
interface WaitChecks {
    /** Makes a call in another thread, interrupts that, and returns what the call threw. */
    private static MPIException interrupt(Thread.Builder threads, ThrowingCallable call) throws InterruptedException {
        AtomicReference<Throwable> thrown = new AtomicReference<>();
        AtomicBoolean stillSet = new AtomicBoolean();
        Thread waiter = threads.start(() -> {
            thrown.set(catchThrowable(call));
            stillSet.set(Thread.currentThread().isInterrupted());
        });
        assertThat(waiter.join(Duration.ofMillis(20))).isFalse();
        waiter.interrupt();
        assertThat(waiter.join(Duration.ofSeconds(30))).isTrue();
        assertThat(stillSet).isTrue();
        assertThat(thrown.get()).isInstanceOf(MPIException.class).hasMessageContaining("interrupted");
        return (MPIException) thrown.get();
    }

    @Test
    default void anInterruptWithdrawsAReceiveOrProbeWhateverTheHandler() throws Exception {
        try (Intracomm comm = MPI.COMM_WORLD.dup()) {
            comm.setErrhandler(MPI.ERRORS_ARE_FATAL);
            int[] withdrawn = {-1};
            for (Thread.Builder threads : List.of(Thread.ofPlatform(), Thread.ofVirtual())) {
                interrupt(threads, () -> comm.recv(withdrawn, 1, MPI.INT, neighbour(-1), 0));
                interrupt(threads, () -> comm.recv(new boolean[1], 1, MPI.BOOLEAN, MPI.ANY_SOURCE, MPI.ANY_TAG));
                interrupt(threads, () -> comm.probe(neighbour(-1), 0));
                interrupt(threads, () -> new Message().mProbe(neighbour(-1), 0, comm));
            }
            comm.barrier();
            int[] got = {rank()};
            comm.sendRecvReplace(got, 1, MPI.INT, neighbour(1), 0, neighbour(-1), 0);
            assertThat(got).containsExactly(neighbour(-1));
            assertThat(withdrawn).containsExactly(-1);
        }
    }

    @Test
    default void anInterruptLeavesRequestsPending() throws Exception {
        try (Intracomm comm = MPI.COMM_WORLD.dup()) {
            comm.setErrhandler(MPI.ERRORS_ARE_FATAL);
            IntBuffer got = direct(-1);
            Request[] requests = {comm.iRecv(got, 1, MPI.INT, neighbour(-1), 0)};
            List<ThrowingCallable> waits = List.of(
                    requests[0]::waitFor,
                    requests[0]::waitStatus,
                    () -> Request.waitAll(requests),
                    () -> Request.waitAny(requests),
                    () -> Request.waitSome(requests));
            for (ThrowingCallable wait : waits) {
                assertThat(interrupt(Thread.ofPlatform(), wait).getErrorClass()).isEqualTo(MPI.ERR_PENDING);
            }
            comm.barrier();
            comm.send(new int[] {rank()}, 1, MPI.INT, neighbour(1), 0);
            assertThat(requests[0].waitStatus().getSource()).isEqualTo(neighbour(-1));
            assertThat(got.get(0)).isEqualTo(neighbour(-1));
        }
    }

    @Test
    default void aSendThatNothingMatchesIsCancelledOrSaysThatItCannotBe() throws MPIException {
        try (Intracomm comm = MPI.COMM_WORLD.dup()) {
            int large = 1 << 20;
            Request[] sends = {
                comm.isSend(direct(1), 1, MPI.INT, neighbour(1), 1),
                comm.iSend(MPI.newIntBuffer(large), large, MPI.INT, neighbour(1), 1)
            };
            Request kept = comm.isSend(direct(7), 1, MPI.INT, neighbour(1), 1);
            boolean ucx = "ucx".equals(System.getenv("OMPI_MCA_pml"));
            for (Request send : sends) {
                if (ucx) {
                    assertFails(MPI.ERR_UNSUPPORTED_OPERATION, send::cancel);
                } else {
                    send.cancel();
                    assertThat(send.waitStatus().isCancelled()).isTrue();
                }
            }
            comm.barrier();
            int[] got = new int[large];
            for (int left = ucx ? 3 : 1; left > 0; left--) {
                comm.recv(got, large, MPI.INT, neighbour(-1), 1);
            }
            assertThat(got[0]).isEqualTo(7);
            kept.waitFor();
            Request.waitAll(sends);
        }
    }

    @Test
    default void aSendIsEitherCancelledOrReceived() throws MPIException {
        try (Intracomm comm = MPI.COMM_WORLD.dup()) {
            for (int round = 0; round < 200; round++) {
                Request early = round % 2 == 0 ? comm.iRecv(direct(0), 1, MPI.INT, neighbour(-1), round) : null;
                Request send = comm.isSend(direct(round), 1, MPI.INT, neighbour(1), round);
                if (early == null && "ucx".equals(System.getenv("OMPI_MCA_pml"))) {
                    early = comm.iRecv(direct(0), 1, MPI.INT, neighbour(-1), round);
                }
                send.cancel();
                boolean[] cancelled = {send.waitStatus().isCancelled()};
                comm.sendRecvReplace(cancelled, 1, MPI.BOOLEAN, neighbour(1), 1000, neighbour(-1), 1000);
                if (early != null) {
                    early.cancel();
                }
                assertThat(early == null || early.waitStatus().isCancelled()).isEqualTo(cancelled[0]);
            }
            assertThat(comm.iProbe(MPI.ANY_SOURCE, MPI.ANY_TAG)).isNull();
        }
    }
}
