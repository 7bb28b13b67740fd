package io.verbena.junit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import mpi.MPI;
import mpi.MPIException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs sample classes through a JUnit of its own, and looks at what that reports. */
class MpiTestTest {
    @MpiTest(mca = "btl=self,sm", jvmOptions = "-XX:TieredStopAtLevel=1", launches = Shared.class)
    @TestMethodOrder(MethodOrderer.MethodName.class)
    static class Mixed {
        static int rank;

        @BeforeAll
        static void findRank() throws MPIException {
            rank = MPI.COMM_WORLD.getRank();
        }

        @Test
        void aPasses() throws MPIException {
            System.out.println("@mpi-junit is only text here");
            assertThat(MPI.COMM_WORLD.getSize()).isEqualTo(2);
            assertThat(System.getenv("OMPI_MCA_btl")).isEqualTo("self,sm");
        }

        @Test
        void bIsSkipped() {
            Assumptions.abort("not today");
        }

        @Test
        void cFailsOnOneRankWhileTheOtherWaits() throws MPIException {
            assertThat(rank).as("the rank").isZero();
            MPI.COMM_WORLD.recv(new int[1], 1, MPI.INT, 1, 0);
        }

        @ParameterizedTest
        @ValueSource(ints = {0, 9})
        void dAborts(int code) throws MPIException {
            if (code > 0) {
                MPI.COMM_WORLD.abort(code);
            }
        }

        @TestFactory
        List<DynamicTest> eMakesTests() {
            return List.of(
                    DynamicTest.dynamicTest("fails", () -> assertThat(rank).isNegative()));
        }

        @Test
        void fDeadlocks() throws MPIException {
            MPI.COMM_WORLD.recv(new int[1], 1, MPI.INT, 1 - rank, 0);
        }

        @Nested
        class Inner {
            @Test
            void leavesAMark() {
                System.setProperty("mark", "left");
            }
        }
    }

    @MpiTest(mca = "btl=self,sm", jvmOptions = "-XX:TieredStopAtLevel=1", launches = Shared.class)
    static class Second {
        @Test
        void findsTheMarkInTheSameJob() {
            assertThat(System.getProperty("mark")).isEqualTo("left");
        }

        @AfterAll
        static void tidy() {
            assertThat(System.getProperty("mark")).as("untidy").isNull();
        }
    }

    static class Shared implements Launches {
        @Override
        public List<Launch> of(Class<?> testClass) {
            return List.of(new Launch(testClass.getSimpleName()).sharedBetweenClasses());
        }
    }

    @Test
    void reportsWhatHappensInEachRank() {
        Map<String, String> outcomes = new HashMap<>();
        LauncherFactory.create()
                .execute(
                        LauncherDiscoveryRequestBuilder.request()
                                .selectors(
                                        DiscoverySelectors.selectClass(Mixed.class),
                                        DiscoverySelectors.selectClass(Second.class))
                                .build(),
                        new TestExecutionListener() {
                            @Override
                            public void executionFinished(TestIdentifier test, TestExecutionResult result) {
                                outcomes.put(
                                        test.getDisplayName(),
                                        result.getStatus()
                                                + result.getThrowable()
                                                        .map(cause -> " " + cause.getMessage())
                                                        .orElse(""));
                            }
                        });
        assertThat(Stream.of("aPasses()", "[1] 0", "leavesAMark()", "findsTheMarkInTheSameJob()")
                        .map(outcomes::get))
                .containsOnly("SUCCESSFUL");
        assertThat(outcomes.get("bIsSkipped()")).isEqualTo("ABORTED ranks 0, 1 skipped: not today");
        assertThat(outcomes.get("cFailsOnOneRankWhileTheOtherWaits()"))
                .startsWith("FAILED rank 1 failed: ")
                .contains("[the rank]", "rank 0 had not finished:", ".recv(");
        assertThat(outcomes.get("[2] 9")).startsWith("FAILED").contains("status 9", "mpirun: rank ");
        assertThat(outcomes.get("eMakesTests()")).startsWith("FAILED").contains("rank 0 failed", "rank 1 failed");
        assertThat(outcomes.get("fDeadlocks()")).startsWith("FAILED").contains("is deadlocked", ".fDeadlocks(");
        assertThat(outcomes.get("Second, 2 ranks"))
                .startsWith("FAILED ranks 0, 1 failed")
                .contains("untidy");
    }
}
