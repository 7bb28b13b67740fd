package io.verbena;

import io.verbena.api.ProcessRuntime;
import java.io.Serializable;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An executor whose workers are the other ranks. Rank 0 hands each worker one task at a time, and the next as soon as that
 * has ended.
 *
 * <pre>{@code
 * Pool.run(world, pool -> {
 *     CompletableFuture<Double> one = pool.submit(() -> simulate(0.5));
 *     pool.map(rates, rate -> simulate(rate)).forEach(System.out::println);
 * });
 * }</pre>
 *
 * <p>A task, what it captures and its result travel as any value does. The task is copied when a worker takes it, so leave
 * what it captures unchanged until it has ended. Any thread of rank 0 may use the pool. The stages of its futures run on
 * virtual threads, and may block.
 */
public final class Pool implements ExecutorService {
    /** A {@link Callable} that can be sent. A lambda that is given to {@link #submit(Task)} becomes one. */
    @FunctionalInterface
    public interface Task<T extends @Nullable Object> extends Callable<T>, Serializable {}

    /** A {@link Runnable} that can be sent. */
    @FunctionalInterface
    public interface Action extends Runnable, Serializable {}

    /** A function that can be sent, and may throw anything. */
    @FunctionalInterface
    public interface Mapping<T extends @Nullable Object, R extends @Nullable Object> extends Serializable {
        /** Works out the result for one input, on a worker. */
        R apply(T input) throws Exception;
    }

    /** What rank 0 does with the pool. */
    @FunctionalInterface
    public interface Body<X extends Exception> {
        /** Submits tasks and uses their results. */
        void run(Pool pool) throws X;
    }

    private static final Duration PROGRESS_INTERVAL = Duration.ofSeconds(2);

    private final PoolDispatcher dispatcher;
    private final PoolScheduler scheduler;
    private final boolean plugged;
    private final List<PoolReporter> reporters = new CopyOnWriteArrayList<>();

    private Pool(PoolDispatcher dispatcher, PoolScheduler scheduler, boolean plugged) {
        this.dispatcher = dispatcher;
        this.scheduler = scheduler;
        this.plugged = plugged;
    }

    /**
     * Runs {@code body} on rank 0, while the other ranks run its tasks. Every rank calls this. A rank that is alone runs the
     * tasks itself, on another thread.
     *
     * <p>When the body returns, the tasks that it has submitted are finished. If it throws, they are cancelled as by
     * {@link #shutdownNow}, and rank 0 throws the same once the running ones have ended. The workers return normally in both
     * cases.
     *
     * @throws CommunicationException on a worker, if rank 0 is lost
     */
    public static <X extends Exception> void run(Communicator ranks, Body<X> body) throws X {
        Objects.requireNonNull(body, "body");
        if (ranks.size() == 1) {
            lead(new PoolThread(ranks.serializer()), ranks, body);
            return;
        }
        PoolChannel channel = PoolChannel.open(
                ranks, Objects.requireNonNull(ProcessRuntime.current()).job().isFaultTolerant());
        if (ranks.rank() == 0) {
            lead(new PoolRanks(channel), ranks, body);
        } else {
            new PoolWorker(channel, ranks.serializer()).serve();
        }
    }

    private static <X extends Exception> void lead(PoolWorkers workers, Communicator ranks, Body<X> body) throws X {
        PoolScheduler scheduler = new PoolScheduler(workers.count());
        PoolDispatcher dispatcher = new PoolDispatcher(scheduler, workers, ranks.serializer());
        Pool pool = new Pool(dispatcher, scheduler, ranks.serializer() != null);
        dispatcher.start();
        try {
            body.run(pool);
            dispatcher.cancelMaps();
            pool.close();
        } finally {
            pool.shutdownNow();
            dispatcher.join();
            pool.reporters.forEach(PoolReporter::finish);
        }
    }

    /** Returns the number of workers that are not known to be lost. */
    public int workers() {
        return scheduler.progress().workers();
    }

    /** Submits a task. Its future fails with the task's exception, or else with a {@link TaskFailedException}. */
    public <T extends @Nullable Object> CompletableFuture<T> submit(Task<T> task) {
        return submit((Callable<T>) task);
    }

    /** Submits a task that has no result. */
    public CompletableFuture<@Nullable Void> submit(Action task) {
        return submit((Runnable) task, null);
    }

    /** Submits a task, whose future gives {@code result} when it has ended. */
    public <T extends @Nullable Object> CompletableFuture<T> submit(Action task, T result) {
        return submit((Runnable) task, result);
    }

    /**
     * Like {@link #submit(Task)}, for a record or another object that can be sent.
     *
     * @throws RejectedExecutionException if the task's class cannot be sent, or the pool has been shut down
     */
    @Override
    public <T extends @Nullable Object> CompletableFuture<T> submit(Callable<T> task) {
        return dispatcher.submit(PoolTask.calling(sendable(task)));
    }

    @Override
    public CompletableFuture<?> submit(Runnable task) {
        return this.<@Nullable Void>submit(task, null);
    }

    @Override
    public <T extends @Nullable Object> CompletableFuture<T> submit(Runnable task, T result) {
        return dispatcher.submit(PoolTask.running(sendable(task), result));
    }

    /** Runs a task that has no future. Its exception counts as an uncaught one of rank 0, and so ends the job. */
    public void execute(Action task) {
        execute((Runnable) task);
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The stage is what observes it.
    public void execute(Runnable task) {
        CompletableFuture<?> future = submit(task);
        future.whenComplete((_, thrown) -> {
            if (thrown != null && !future.isCancelled()) {
                Thread.currentThread().getUncaughtExceptionHandler().uncaughtException(Thread.currentThread(), thrown);
            }
        });
    }

    private <T> T sendable(T task) {
        Class<?> type = Objects.requireNonNull(task, "task").getClass();
        if (task instanceof Serializable || task instanceof Record || (plugged && !type.isHidden())) {
            return task;
        }
        throw new RejectedExecutionException(
                type.isHidden()
                        ? "the lambda cannot be sent to a worker, because its interface is not Serializable. Write it in a"
                                + " call on a variable of type Pool, or declare it as a Pool.Task or a Pool.Action."
                        : "a " + type.getName()
                                + " cannot be sent to a worker. Give Pool.submit a lambda, a record or a"
                                + " Serializable task; it returns a CompletableFuture.");
    }

    /**
     * Applies a function to each input on the workers, and gives the results in the order of the inputs.
     *
     * <p>The stream is lazy: while it is read, it keeps 256 inputs ahead, or eight for each worker if that is more, so there
     * may be no end to them. Closing it cancels those. Where a task has failed, it throws a {@link CompletionException} with
     * that cause and cancels the rest.
     */
    public <T extends @Nullable Object, R extends @Nullable Object> Stream<R> map(
            Iterable<? extends T> inputs, Mapping<T, R> function) {
        return PoolResults.stream(dispatcher, scheduler, inputs, function, true);
    }

    /** Like {@link #map(Iterable, Mapping)}, for the elements of a stream. */
    public <T extends @Nullable Object, R extends @Nullable Object> Stream<R> map(
            Stream<T> inputs, Mapping<T, R> function) {
        return map(once(inputs), function).onClose(inputs::close);
    }

    /** Like {@link #map(Iterable, Mapping)}, but gives each result as soon as it has arrived. */
    public <T extends @Nullable Object, R extends @Nullable Object> Stream<R> mapUnordered(
            Iterable<? extends T> inputs, Mapping<T, R> function) {
        return PoolResults.stream(dispatcher, scheduler, inputs, function, false);
    }

    /** Like {@link #mapUnordered(Iterable, Mapping)}, for the elements of a stream. */
    public <T extends @Nullable Object, R extends @Nullable Object> Stream<R> mapUnordered(
            Stream<T> inputs, Mapping<T, R> function) {
        return mapUnordered(once(inputs), function).onClose(inputs::close);
    }

    @SuppressWarnings("StreamToIterable") // Its iterator is asked for once.
    private static <T extends @Nullable Object> Iterable<T> once(Stream<T> inputs) {
        return inputs::iterator;
    }

    @Override
    public <T extends @Nullable Object> List<Future<T>> invokeAll(Collection<? extends Callable<T>> tasks)
            throws InterruptedException {
        return invokeAll(tasks, Long.MAX_VALUE, TimeUnit.NANOSECONDS);
    }

    @Override
    public <T extends @Nullable Object> List<Future<T>> invokeAll(
            Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit) throws InterruptedException {
        return new PoolInvocation<T>(this::submit, timeout, unit).all(tasks);
    }

    @Override
    public <T extends @Nullable Object> T invokeAny(Collection<? extends Callable<T>> tasks)
            throws InterruptedException, ExecutionException {
        try {
            return invokeAny(tasks, Long.MAX_VALUE, TimeUnit.NANOSECONDS);
        } catch (TimeoutException e) {
            throw new AssertionError("292 years have passed", e);
        }
    }

    @Override
    public <T extends @Nullable Object> T invokeAny(
            Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException {
        return new PoolInvocation<T>(this::submit, timeout, unit).any(tasks);
    }

    /**
     * Sets how many workers may be lost while they run one task before that task fails. It is 3 at first; with 1, no task is
     * ever run twice. It matters only under {@code mpirun --with-ft ulfm}.
     */
    public void setMaxAttempts(int attempts) {
        if (attempts < 1) {
            throw new IllegalArgumentException("attempts is " + attempts + "; a task needs at least 1");
        }
        scheduler.setMaxAttempts(attempts);
    }

    /** Returns how far the pool has got. */
    public PoolProgress progress() {
        return scheduler.progress();
    }

    /** Tells a listener the {@link #progress()} at intervals, on a thread of its own, and once more at the pool's end. */
    public void onProgress(Duration interval, Consumer<? super PoolProgress> listener) {
        if (!interval.isPositive()) {
            throw new IllegalArgumentException("the interval is " + interval + "; it must be positive");
        }
        reporters.add(new PoolReporter(scheduler, interval, Objects.requireNonNull(listener, "listener")));
    }

    /** Prints a line of {@link #progress()} on standard error every two seconds, and at the pool's end. */
    public void showProgress() {
        onProgress(PROGRESS_INTERVAL, System.err::println);
    }

    @Override
    public void shutdown() {
        scheduler.shutDown();
    }

    /** Also cancels the futures of the tasks that it returns, so that nobody waits for them. */
    @Override
    public List<Runnable> shutdownNow() {
        return dispatcher.shutDownNow();
    }

    @Override
    public boolean isShutdown() {
        return scheduler.isShutDown();
    }

    @Override
    public boolean isTerminated() {
        return scheduler.isTerminated();
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        return scheduler.awaitTermination(unit.toNanos(timeout));
    }
}
