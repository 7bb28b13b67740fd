package io.verbena.system.pool;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.CommunicationException;
import io.verbena.Pool;
import io.verbena.World;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import mpi.MPI;

/** The programs of {@link PoolJobTest}. */
@SuppressWarnings("FutureReturnValueIgnored")
public final class PoolScenes {
    private PoolScenes() {}

    public static void main(String[] arguments) throws Exception {
        try (World world = World.join()) {
            switch (arguments[0]) {
                case "workers" -> {
                    Pool.run(world, PoolScenes::loseOneWorker);
                    Pool.run(world, PoolScenes::loseTheOthers);
                }
                case "leader" -> {
                    try {
                        Pool.run(world, PoolScenes::loseTheLeader);
                    } catch (CommunicationException e) {
                        System.out.println(e.getMessage());
                    }
                }
                default -> Pool.run(world, PoolScenes::rest);
            }
        }
    }

    private static int die() {
        Runtime.getRuntime().halt(9);
        return 0;
    }

    private static void loseOneWorker(Pool pool) {
        List<Integer> inputs = IntStream.range(0, 300).boxed().toList();
        assertThat(pool.map(inputs, x -> MPI.COMM_WORLD.getRank() == 2 ? die() : x)
                        .toList())
                .isEqualTo(inputs);
        assertThat(pool.workers()).isEqualTo(3);
    }

    private static void loseTheOthers(Pool pool) throws Exception {
        List<Pool.Task<Integer>> ranks = Collections.nCopies(9, () -> MPI.COMM_WORLD.getRank());
        assertThat(pool.invokeAll(ranks).stream().map(Future::resultNow)).containsOnly(1, 3, 4);
        pool.setMaxAttempts(2);
        assertThat(PoolChecks.failureOf(pool.submit(() -> die())))
                .hasMessageContainingAll("rank", "was lost", "attempt 2");
        assertThat(pool.submit(() -> 1).get()).isOne();
        Future<Integer> last = pool.submit(() -> die());
        for (Future<Integer> future : List.of(last, pool.submit(() -> 1))) {
            assertThat(PoolChecks.failureOf(future)).hasMessageContaining("every worker");
        }
        assertThat(PoolChecks.failureOf(pool.submit(() -> 1))).hasMessageContaining("every worker");
        System.out.println("survived");
    }

    private static void loseTheLeader(Pool pool) throws InterruptedException {
        Gate started = Gate.in(Path.of("").toAbsolutePath(), "started");
        pool.submit(() -> {
            started.open();
            return new Gate("never").await();
        });
        started.await();
        die();
    }

    /** Neither wait is one that mpirun can tell from a hang by the state of the thread. */
    private static void rest(Pool pool) throws Exception {
        pool.showProgress();
        pool.submit(() -> after(2500).get()).get();
        after(2500).get();
    }

    private static Future<Integer> after(long millis) {
        return new CompletableFuture<Integer>().completeOnTimeout(1, millis, TimeUnit.MILLISECONDS);
    }
}
