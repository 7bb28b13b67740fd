package io.verbena.system.pool;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.system.harness.Command;
import io.verbena.system.harness.Result;
import io.verbena.system.harness.UcxBed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Pools in jobs that lose ranks, rest, or are started in other ways. */
class PoolJobTest {
    private static final String PROGRAM = """
            import io.verbena.*;
            import java.math.BigDecimal;
            import java.util.List;
            public class Main {
                private record Price(BigDecimal amount) {}
                public static void main(String[] a) {
                    try (World world = World.join()) {
                        Pool.run(world, pool -> {
                            Price unit = new Price(BigDecimal.TEN);
                            System.out.println(pool.map(List.of(1, 2), n -> new Price(unit.amount().pow(n))).toList());
                            pool.execute(() -> Integer.parseInt(a[0]));
                        });
                    }
                }
            }
            """;
    private static final String PRICES = "[Price[amount=10], Price[amount=100]]";

    @TempDir
    Path directory;

    private Result survive(String transport, int ranks, String scene) {
        Command mpirun = Command.mpirun("--with-ft", "ulfm", "-np", "" + ranks).in(directory);
        if (transport.equals("ucx")) {
            UcxBed.requireCurrent();
            mpirun.with("--mca", "pml", "ucx").env("UCX_TLS", "sm,self");
        } else {
            mpirun.with("--mca", "pml", "ob1", "--mca", "btl", "self," + transport);
        }
        Result result = mpirun.java(PoolScenes.class, scene).run();
        assertThat(result.status()).as("%s", result).isZero();
        return result;
    }

    @ParameterizedTest
    @ValueSource(strings = {"sm", "tcp", "ucx"})
    void theTasksOfALostWorkerRunAgainWithinBounds(String transport) {
        Result result = survive(transport, 5, "workers");
        assertThat(result.outLines()).as("%s", result).containsExactly("survived");
    }

    @Test
    void idleAndBusyWorkersEndWhenRank0IsLost() {
        assertThat(survive("sm", 3, "leader").outLines())
                .hasSize(2)
                .allMatch(line -> line.contains("rank 0, which hands out"));
    }

    @Test
    void aLongTaskOrAnIdlePoolIsNoStuckJob() {
        Result result = Command.mpirun("-np", "3", "--check", "--mca", "mpi_deadlock_delay_ms", "0")
                .java(PoolScenes.class, "rest")
                .run();
        assertThat(result.status()).as("%s", result).isZero();
        assertThat(result.err().lines())
                .isNotEmpty()
                .allMatch(line -> line.matches("pool: [01] of 1 tasks .* 2 workers, .*"));
    }

    @Test
    void aSourceFileCanSendItsOwnClassesAndATaskThatNobodyWatchesCanEndTheJob() throws IOException {
        Files.writeString(directory.resolve("Main.java"), PROGRAM);
        Result result =
                Command.mpirun("-np", "2", "Main.java", "none").in(directory).run();
        assertThat(result.assertFailed(1, "NumberFormatException", "on rank 1").outLines())
                .containsExactly(PRICES);
    }

    @Test
    void aModuleIsToldToOpenItsPackage() throws IOException {
        Files.writeString(directory.resolve("Main.java"), "package pkg;" + PROGRAM);
        String opens = "opens pkg to io.verbena.mpi;";
        runModule("").assertFailed(1, opens);
        assertThat(runModule(opens).assertHealthy().outLines()).containsExactly(PRICES);
    }

    private Result runModule(String opens) throws IOException {
        Files.writeString(
                directory.resolve("module-info.java"), "module app { requires io.verbena.mpi; " + opens + " }");
        Command.bin("mpijavac", "-d", "mods/app", "module-info.java", "Main.java")
                .in(directory)
                .run()
                .assertHealthy();
        return Command.mpirun("-np", "2", "java", "-p", "mods", "-m", "app/pkg.Main", "1")
                .in(directory)
                .run();
    }
}
