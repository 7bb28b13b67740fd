package io.verbena.system.pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.verbena.Pool;
import io.verbena.PoolProgress;
import io.verbena.TaskFailedException;
import io.verbena.World;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.Serial;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mpi.MPI;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What holds for a pool of any size. */
@SuppressWarnings({"serial", "FutureReturnValueIgnored"})
interface PoolChecks {
    record Point(int x, double y) {}

    /** Its field keeps it on the worker. */
    final class Rooted extends Exception {
        final Thread thread = Thread.currentThread();

        Rooted() {
            super("rooted", new IOException("underneath"));
        }
    }

    final class Unreadable implements Serializable {
        @Serial
        private void readObject(ObjectInputStream in) throws IOException {
            throw new IOException("no way in");
        }
    }

    static void withPool(Pool.Body<Exception> body) throws Exception {
        try (World world = World.join()) {
            Pool.run(world, body);
        }
    }

    static Throwable failureOf(Future<?> future) {
        Throwable thrown = catchThrowable(future::get);
        assertThat(thrown).isInstanceOf(ExecutionException.class);
        return thrown.getCause();
    }

    static int raise(Throwable thrown) throws Exception {
        if (thrown instanceof Error error) {
            throw error;
        }
        throw (Exception) thrown;
    }

    static int descend(int depth) {
        return depth < 0 ? 0 : descend(depth + 1) + 1;
    }

    /** Gives every worker a task that waits for the gate, and returns once they all run. */
    static List<CompletableFuture<Boolean>> occupy(Pool pool, Path directory, Gate gate) throws InterruptedException {
        List<CompletableFuture<Boolean>> futures = new ArrayList<>();
        for (int i = 0; i < pool.workers(); i++) {
            Gate started = Gate.in(directory, "started" + i);
            futures.add(pool.submit(() -> {
                started.open();
                return gate.await();
            }));
            started.await();
        }
        return futures;
    }

    @Test
    default void lambdasRunAndTheirResultsComeBack() throws Exception {
        withPool(pool -> {
            Point point = new Point(2, 0.5);
            double[] large = new Random(1).doubles(300_000).toArray();
            assertThat(pool.submit(() -> new Point(point.x() + 1, point.y())).get())
                    .isEqualTo(new Point(3, 0.5));
            assertThat(pool.submit(() -> large).get()).isEqualTo(large).isNotSameAs(large);
            assertThat(pool.submit(() -> {}).get()).isNull();
            assertThat(pool.submit(() -> {}, "done").get()).isEqualTo("done");
            List<CompletableFuture<Integer>> many = IntStream.range(0, 500).boxed().toList().parallelStream()
                    .map(i -> pool.submit(() -> 2 * i))
                    .toList();
            assertThat(many.stream().map(CompletableFuture::join))
                    .isEqualTo(IntStream.range(0, 500).mapToObj(i -> 2 * i).toList());
        });
    }

    @Test
    default void anExceptionComesWithTheWorkersStackAndRank() throws Exception {
        withPool(pool -> {
            Throwable thrown = failureOf(pool.submit(() -> Integer.parseInt("on " + MPI.COMM_WORLD.getRank())));
            assertThat(thrown).isInstanceOf(NumberFormatException.class).hasStackTraceContaining("Integer.parseInt");
            assertThat(thrown).hasMessageContaining("on " + ((TaskFailedException) thrown.getSuppressed()[0]).rank());
            assertThat(failureOf(pool.submit(() -> descend(0))))
                    .isInstanceOf(StackOverflowError.class)
                    .hasStackTraceContaining("on rank ");
            assertThat(failureOf(pool.submit(() -> raise(new CancellationException("its own")))))
                    .hasMessage("its own");
            assertThat(failureOf(pool.submit(() -> raise(new Rooted()))))
                    .isInstanceOf(TaskFailedException.class)
                    .hasMessageContainingAll("Rooted: rooted", "on rank ", "Thread")
                    .hasRootCauseMessage("underneath")
                    .hasStackTraceContaining("PoolChecks.lambda");
        });
    }

    @Test
    default void whatCannotTravelFailsOnlyItsTask() throws Exception {
        withPool(pool -> {
            ExecutorService plain = pool;
            assertThatThrownBy(() -> plain.submit(() -> 1))
                    .isInstanceOf(RejectedExecutionException.class)
                    .hasMessageContaining("Pool.Task");
            Thread thread = Thread.currentThread();
            Unreadable unreadable = new Unreadable();
            assertThat(failureOf(pool.submit(() -> thread.getName())))
                    .hasMessageContainingAll("task cannot be sent", "Thread");
            assertThat(failureOf(pool.submit(() -> System.out)))
                    .hasMessageContainingAll("result cannot be sent", "PrintStream");
            assertThat(failureOf(pool.submit(() -> List.of(unreadable).size())))
                    .hasMessageContainingAll("on rank", "no way in");
            assertThat(failureOf(pool.submit(() -> new Unreadable())))
                    .hasMessageContainingAll("result from rank", "no way in");
            assertThat(pool.submit(() -> 1).get()).isOne();
        });
    }

    @Test
    default void mapStreamsLazily() throws Exception {
        withPool(pool -> {
            List<Integer> inputs = IntStream.range(0, 600).boxed().toList();
            assertThat(pool.map(inputs, x -> -x).map(x -> -x).toList()).isEqualTo(inputs);
            assertThat(pool.mapUnordered(inputs, x -> x).sorted().toList()).isEqualTo(inputs);
            assertThatThrownBy(() -> pool.map(inputs, x -> 1 / (x - 9)).toList())
                    .isInstanceOf(CompletionException.class)
                    .hasCauseInstanceOf(ArithmeticException.class);

            // The stream is left open, and the tasks that are ahead never end by themselves.
            AtomicInteger taken = new AtomicInteger();
            Stream<Integer> endless = pool.map(Stream.generate(taken::getAndIncrement), x -> {
                Thread.sleep(x < 3 ? 0 : Long.MAX_VALUE);
                return x;
            });
            assertThat(endless.limit(3).toList()).containsExactly(0, 1, 2);
            assertThat(taken).hasValueLessThan(300);
        });
    }

    @Test
    default void aStageMayWaitForAnotherTask(@TempDir Path directory) throws Exception {
        withPool(pool -> {
            Gate gate = Gate.in(directory, "gate");
            CompletableFuture<Integer> staged = pool.submit(() -> gate.await())
                    .thenApply(_ -> pool.submit(() -> 7).join());
            gate.open();
            assertThat(staged.get()).isEqualTo(7);
        });
    }

    @Test
    default void cancelDropsATaskThatWaitsAndInterruptsOneThatRuns(@TempDir Path directory) throws Exception {
        Gate ran = Gate.in(directory, "ran");
        withPool(pool -> {
            List<CompletableFuture<Boolean>> running = occupy(pool, directory, Gate.in(directory, "never"));
            CompletableFuture<Void> waiting = pool.submit(() -> {
                ran.open();
                return null;
            });
            assertThat(waiting.cancel(false)).isTrue();
            running.forEach(future -> future.cancel(true));
            assertThat(running).allMatch(Future::isCancelled);
            assertThat(pool.submit(() -> Thread.currentThread().isInterrupted()).get())
                    .isFalse();
        });
        assertThat(ran.isOpen()).isFalse();
    }

    @Test
    default void invokeAllAndInvokeAny(@TempDir Path directory) throws Exception {
        withPool(pool -> {
            Gate never = Gate.in(directory, "never");
            Pool.Task<Integer> fails = () -> raise(new IOException("no"));
            Pool.Task<Integer> works = () -> 1;
            Pool.Task<Integer> hangs = () -> never.await() ? 0 : 0xbad;
            assertThat(pool.invokeAll(List.of(fails, works)))
                    .extracting(Future::state)
                    .containsExactly(Future.State.FAILED, Future.State.SUCCESS);
            assertThat(pool.invokeAll(List.of(hangs), 1, TimeUnit.MILLISECONDS)).allMatch(Future::isCancelled);
            assertThat(pool.invokeAny(List.of(fails, works, hangs))).isOne();
            assertThatThrownBy(() -> pool.invokeAny(List.of(fails, fails))).hasCauseInstanceOf(IOException.class);
            assertThatThrownBy(() -> pool.invokeAny(List.of(hangs), 1, TimeUnit.MILLISECONDS))
                    .isInstanceOf(TimeoutException.class);
            assertThatThrownBy(() -> pool.invokeAny(List.<Pool.Task<Integer>>of()))
                    .isInstanceOf(IllegalArgumentException.class);
        });
    }

    @Test
    default void shutdownFinishesTheTasks(@TempDir Path directory) throws Exception {
        withPool(pool -> {
            Gate gate = Gate.in(directory, "gate");
            occupy(pool, directory, gate);
            CompletableFuture<Integer> waiting = pool.submit(() -> 1);
            pool.shutdown();
            assertThatThrownBy(() -> pool.execute(() -> {})).isInstanceOf(RejectedExecutionException.class);
            assertThat(pool.isShutdown() && !pool.awaitTermination(1, TimeUnit.MILLISECONDS))
                    .isTrue();
            gate.open();
            pool.close();
            assertThat(pool.isTerminated()).isTrue();
            assertThat(waiting).isCompletedWithValue(1);
        });
    }

    @Test
    default void shutdownNowReturnsTheTasksThatWait(@TempDir Path directory) throws Exception {
        withPool(pool -> {
            List<CompletableFuture<Boolean>> running = occupy(pool, directory, Gate.in(directory, "never"));
            Pool.Action action = () -> {};
            Future<?> waiting = pool.submit(action);
            assertThat(pool.shutdownNow()).containsExactly(action);
            assertThat(waiting).isCancelled();
            assertThat(failureOf(running.getFirst())).isInstanceOf(InterruptedException.class);
        });
    }

    @Test
    default void aBodyThatThrowsReleasesTheWorkers(@TempDir Path directory) throws Exception {
        IOException own = new IOException("in the body");
        Throwable thrown = catchThrowable(() -> withPool(pool -> {
            occupy(pool, directory, Gate.in(directory, "never"));
            throw own;
        }));
        assertThat(thrown).isSameAs(MPI.COMM_WORLD.getRank() == 0 ? own : null);
    }

    @Test
    default void progressIsReportedToTheEnd() throws Exception {
        BlockingQueue<PoolProgress> reports = new LinkedBlockingQueue<>();
        withPool(pool -> {
            pool.onProgress(Duration.ofMillis(5), reports::add);
            assertThat(reports.take().total()).isZero();
            Stream<Integer> results = pool.map(Collections.nCopies(9, 1), x -> x);
            assertThat(pool.progress().total()).isEqualTo(9);
            assertThat(results.toList()).hasSize(9);
            pool.submit(() -> raise(new IOException()));
        });
        if (MPI.COMM_WORLD.getRank() == 0) {
            assertThat(List.copyOf(reports).getLast().toString()).startsWith("pool: 10 of 10 tasks (100%), 1 failed, ");
        }
    }
}
