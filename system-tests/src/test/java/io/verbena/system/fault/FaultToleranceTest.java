package io.verbena.system.fault;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.system.harness.Command;
import io.verbena.system.harness.Result;
import io.verbena.system.harness.UcxBed;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs that lose ranks, which those of {@code @MpiTest} must not. {@code -Dverbena.seeds=N} lengthens the soak. */
class FaultToleranceTest {
    @TempDir
    Path directory;

    private Result run(String transport, int ranks, Class<?> main, String... arguments) {
        Command mpirun = Command.mpirun("--with-ft", "ulfm", "-np", "" + ranks).in(directory);
        if (transport.startsWith("ucx-")) {
            UcxBed.requireCurrent();
            mpirun.with("--mca", "pml", "ucx").env("UCX_TLS", transport.substring(4) + ",self");
            if (transport.equals("ucx-tcp")) {
                mpirun.with("--mca", "pml_ucx_library_dir", UcxBed.CURRENT.toString());
            }
        } else {
            mpirun.with("--mca", "pml", "ob1", "--mca", "btl", "self," + transport);
        }
        return mpirun.with(
                        "java",
                        "-Xmx128m",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        main.getName())
                .with(arguments)
                .run();
    }

    @ParameterizedTest
    @ValueSource(strings = {"sm", "tcp", "ucx-sm"})
    void callsFailAsUlfmSaysAndEachLostRankIsNamedOnce(String transport) {
        Result result = run(transport, 7, Casualties.class, "halfway", "messages", "throw", "memory", "replace");
        assertThat(result.status()).as("%s", result).isZero();
        assertThat(result.outLines())
                .as("%s", result)
                .filteredOn("survived"::equals)
                .hasSize(4);
        assertThat(result.err().lines().filter(line -> line.startsWith("mpirun:")))
                .satisfiesExactly(
                        line -> assertThat(line).contains("rank 6", "status 9"),
                        line -> assertThat(line).contains("rank 5", "status 9"),
                        line -> assertThat(line).contains("rank 4", "a bug"),
                        line -> assertThat(line).contains("rank 3", "OutOfMemoryError"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"sm", "tcp", "ucx-sm", "ucx-tcp"})
    void survivorsGetRightDataOrAnErrorWhileRanksAreKilled(String transport) {
        for (int seed = 1; seed <= Integer.getInteger("verbena.seeds", 1); seed++) {
            Result result = run(transport, 6, Attrition.class, "" + seed, "4", "3");
            assertThat(result.status()).as("seed %d: %s", seed, result).isZero();
            assertThat(Attrition.lostOnlyItsVictims(result.err(), 4))
                    .as("seed %d: %s", seed, result)
                    .isTrue();
            assertThat(result.outLines()).containsExactly("survived", "survived");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"tcp", "ucx-tcp"})
    void partitionsThatStopHalfwayEndAlthoughARevocationCameBeforeTheLoss(String transport) {
        Result result = run(transport, 2, RevokedThenLost.class);
        assertThat(result.status()).as("%s", result).isZero();
        assertThat(result.outLines()).contains("revoked");
    }

    @Test
    void aJobThatNoRankSurvivesFails() {
        run("sm", 2, Casualties.class, "no such scene").assertFailed(1, "every rank has been lost");
    }

    @Test
    void withoutTheOptionItsCallsNameIt() {
        Command.mpirun("-np", "2").java(Casualties.class, "messages").run().assertFailed(1, "mpirun --with-ft ulfm");
    }
}
