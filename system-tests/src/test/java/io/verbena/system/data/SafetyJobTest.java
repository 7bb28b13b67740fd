package io.verbena.system.data;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.system.harness.Command;
import io.verbena.system.harness.Result;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.List;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The checks of {@link SafetyTest} that need a job of their own. */
class SafetyJobTest {
    @Test
    void aStrayOfTheLastCollectiveFailsTheJobAtFinalize() {
        for (String btl : List.of("self,sm", "self,tcp")) {
            Result result = Command.mpirun("-np", "2", "--mca", "btl", btl)
                    .java(LastStray.class)
                    .run();
            assertThat(result.status()).as(result.toString()).isNotZero();
            assertThat(result.err()).contains("MPI_ERR_TRUNCATE", "count for it was 0");
        }
    }

    @ParameterizedTest
    @CsvSource({"sm, type, 0", "sm, type, 200", "tcp, arena, 200", "sm, op, 200", "sm, twice, 0", "tcp, split, 0"})
    void aRankThatGoesOnAfterARefusedCollectiveGivesNobodyWrongData(String btl, String mistake, int goodCalls) {
        Result result = Command.mpirun("-np", "2", "--mca", "btl", "self," + btl)
                .java(OutOfStep.class, mistake, Integer.toString(goodCalls))
                .run();
        result.assertFailed(1, "refused for its arguments on some ranks only");
        assertThat(result.out()).isEmpty();
    }

    @Test
    void oneParameterTurnsTheChecksOfTypesOff() {
        Result result = Command.mpirun("-np", "2", "--mca", ValueChecks.SWITCH, "0")
                .java(Punning.class)
                .run();
        assertThat(result.assertHealthy().outLines()).containsExactly("true 2", "true 2");
    }

    @Test
    void communicatorsRunOutWithAnErrorThatSaysWhatToDo() {
        assertThat(Command.mpirun("-np", "1")
                        .java(Hoarder.class)
                        .run()
                        .assertHealthy()
                        .out())
                .contains("free those");
    }

    static final class OutOfStep {
        private OutOfStep() {}

        static void main(String[] args) throws MPIException {
            MPI.Init(args);
            Intracomm world = MPI.COMM_WORLD;
            world.setErrhandler(MPI.ERRORS_RETURN);
            for (int call = 0; call < Integer.parseInt(args[1]); call++) {
                world.allReduce(new int[1], 1, MPI.INT, MPI.SUM);
            }
            boolean wrong = world.getRank() == 1;
            Arena arena = Arena.ofShared();
            MemorySegment closed = arena.allocate(4);
            arena.close();
            for (int call = 0; call < 3; call++) {
                int[] sum = {call};
                try {
                    switch (call == 0 && wrong
                            ? args[0]
                            : args[0].equals("twice") && call < (wrong ? 2 : 1) ? "type" : "") {
                        case "type", "twice" -> world.allReduce(new float[1], 1, MPI.INT, MPI.SUM);
                        case "arena" -> world.allReduce(closed, 1, MPI.INT, MPI.SUM);
                        case "op" -> world.allReduce(sum, 1, MPI.INT, MPI.MAXLOC);
                        case "split" -> world.split(-5, 0);
                        default -> world.allReduce(sum, 1, MPI.INT, MPI.SUM);
                    }
                    System.out.println("call " + call + " gave " + sum[0]);
                } catch (MPIException refused) {
                    System.err.println(refused.getMessage());
                }
            }
            MPI.Finalize();
        }
    }

    static final class Hoarder {
        private Hoarder() {}

        static void main(String[] args) throws MPIException {
            MPI.Init(args);
            MPI.COMM_SELF.setErrhandler(MPI.ERRORS_RETURN);
            try {
                for (int made = 0; made < 1 << 20; made++) {
                    MPI.COMM_SELF.dup();
                }
            } catch (MPIException e) {
                System.out.println(e.getMessage());
            }
            MPI.Finalize();
        }
    }

    static final class LastStray {
        private LastStray() {}

        static void main(String[] args) throws MPIException {
            MPI.Init(args);
            int rank = MPI.COMM_WORLD.getRank();
            if (rank == 0) {
                MPI.COMM_WORLD.recv(null, 0, MPI.BYTE, 1, 0);
            }
            int[] none = {0, 0};
            MPI.COMM_WORLD.allToAllv(
                    new int[1], new int[] {0, 1 - rank}, none, MPI.INT, new int[1], none, none, MPI.INT);
            if (rank == 1) {
                MPI.COMM_WORLD.send(null, 0, MPI.BYTE, 0, 0);
            }
            MPI.Finalize();
        }
    }

    static final class Punning {
        private Punning() {}

        static void main(String[] args) throws MPIException {
            MPI.Init(args);
            long[] bits = {Double.doubleToLongBits(1.5)};
            MPI.COMM_WORLD.allReduce(bits, 1, MPI.DOUBLE, MPI.SUM);
            ByteBuffer bytes = ByteBuffer.allocate(4).putInt(0, 1);
            MPI.COMM_WORLD.allReduce(bytes, 1, MPI.INT, MPI.SUM);
            System.out.println((bits[0] == Double.doubleToLongBits(3)) + " " + bytes.getInt(0));
            MPI.Finalize();
        }
    }
}
