package io.verbena.system.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.system.harness.Command;
import io.verbena.system.harness.Result;
import java.nio.ByteBuffer;
import java.util.concurrent.Callable;
import mpi.Comm;
import mpi.Info;
import mpi.MPI;
import mpi.MPIException;
import mpi.Session;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What happens before Init, at Finalize and after it, and when an error is fatal. */
class LifeCycleTest {
    @ParameterizedTest
    @ValueSource(ints = {MPI.THREAD_SINGLE, MPI.THREAD_SERIALIZED})
    void callsOutsideInitAndFinalizeThrow(int level) {
        Result result = Command.mpirun("-np", "1")
                .java(Stages.class, Integer.toString(level))
                .run()
                .assertHealthy();
        assertThat(result.outLines())
                .containsExactly(
                        "false false MPI is not initialized; call MPI.Init first",
                        "level " + level,
                        "true false MPI is initialized already",
                        "finalizing at size 1",
                        "true true MPI has been finalized, and cannot be used again",
                        "true true MPI cannot be initialized again after Finalize",
                        "true true MPI_ERR_SESSION: the process left its job at Finalize, since it had not opened a session by"
                                + " then; open one before Finalize, or start the job with --mca mpi_sessions_after_finalize 1",
                        "returned MPI_ERR_RANK: invalid rank");
    }

    @Test
    void aFatalErrorEndsTheJobWithItsCodeAndTheCallersStack() {
        Command.mpirun("-np", "2")
                .java(BadRank.class)
                .run()
                .assertFailed(
                        MPI.ERR_RANK,
                        "rank 1",
                        "send failed on MPI_COMM_WORLD",
                        "MPI_ERR_RANK",
                        "no rank 7",
                        "BadRank.main(LifeCycleTest.java:");
    }

    @Test
    void aRankInFinalizeServesAPeerThatItHasNeverTalkedTo() {
        Command.mpirun("-np", "2", "--timeout", "60")
                .java(Latecomer.class)
                .run()
                .assertHealthy();
    }

    /** Rank 0 must ask the launcher for rank 1's address while it waits in the launcher's barrier. */
    static final class Latecomer {
        private Latecomer() {}

        static void main(String[] args) throws MPIException, InterruptedException {
            MPI.Init(args);
            ByteBuffer buffer = MPI.newByteBuffer(1 << 20);
            if (MPI.COMM_WORLD.getRank() == 0) {
                MPI.COMM_WORLD.iRecv(buffer, buffer.capacity(), MPI.BYTE, 1, 0).free();
            } else {
                Thread.sleep(300);
                MPI.COMM_WORLD.send(buffer, buffer.capacity(), MPI.BYTE, 0, 0);
            }
            MPI.Finalize();
        }
    }

    static final class Stages {
        private Stages() {}

        static void main(String[] args) throws MPIException {
            report(MPI.COMM_WORLD::getSize);
            MPI.InitThread(args, Integer.parseInt(args[0]));
            System.out.println("level " + MPI.queryThread());
            report(() -> MPI.Init(args));
            int hook = Comm.createKeyval(
                    null, (_, _, _) -> System.out.println("finalizing at size " + MPI.COMM_WORLD.getSize()));
            MPI.COMM_SELF.setAttr(hook, "any");
            try (Comm copy = MPI.COMM_WORLD.dup();
                    var _ = copy.getGroup();
                    var _ = copy.getInfo();
                    var _ = copy.recvInit(new int[1], 1, MPI.INT, 0, 0)) {
                MPI.Finalize();
            }
            report(MPI.COMM_WORLD::getSize);
            report(() -> MPI.Init(args));
            report(() -> new Session(new Info(), MPI.ERRORS_ARE_FATAL));
            report(() -> MPI.getErrorString(MPI.ERR_RANK));
        }

        private static void report(Callable<?> call) throws MPIException {
            try {
                System.out.println("returned " + call.call());
            } catch (Exception e) {
                System.out.println(MPI.isInitialized() + " " + MPI.isFinalized() + " " + e.getMessage());
            }
        }
    }

    static final class BadRank {
        private BadRank() {}

        static void main(String[] args) throws MPIException {
            MPI.Init(args);
            if (MPI.COMM_WORLD.getRank() == 1) {
                MPI.COMM_WORLD.send(new int[1], 1, MPI.INT, 7, 0);
            }
            MPI.COMM_WORLD.recv(new int[1], 1, MPI.INT, 1, 0);
            MPI.Finalize();
        }
    }
}
