package io.verbena;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One call of {@code invokeAll} or {@code invokeAny}. However it ends, it cancels the tasks that have not. */
final class PoolInvocation<T extends @Nullable Object> {
    private final Function<Callable<T>, CompletableFuture<T>> submitter;
    private final long deadline;
    private final List<Future<T>> futures = new ArrayList<>();

    PoolInvocation(Function<Callable<T>, CompletableFuture<T>> submitter, long timeout, TimeUnit unit) {
        this.submitter = submitter;
        deadline = System.nanoTime() + Math.max(0, unit.toNanos(timeout));
    }

    List<Future<T>> all(Collection<? extends Callable<T>> tasks) throws InterruptedException {
        try {
            for (Callable<T> task : tasks) {
                futures.add(submitter.apply(task));
            }
            for (Future<T> future : futures) {
                try {
                    future.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
                } catch (ExecutionException | CancellationException e) {
                    // The future keeps it for the caller.
                } catch (TimeoutException e) {
                    break;
                }
            }
            return futures;
        } finally {
            cancelRest();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The queue observes them.
    T any(Collection<? extends Callable<T>> tasks) throws InterruptedException, ExecutionException, TimeoutException {
        BlockingQueue<Future<T>> ended = new LinkedBlockingQueue<>();
        try {
            for (Callable<T> task : tasks) {
                CompletableFuture<T> future = submitter.apply(task);
                futures.add(future);
                future.whenComplete((_, _) -> ended.add(future));
            }
            ExecutionException failure = null;
            for (int i = 0; i < futures.size(); i++) {
                Future<T> next = ended.poll(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
                if (next == null) {
                    throw new TimeoutException("no task has succeeded in time");
                }
                try {
                    return next.get();
                } catch (ExecutionException e) {
                    failure = e;
                } catch (CancellationException e) {
                    failure = new ExecutionException(e);
                }
            }
            if (failure == null) {
                throw new IllegalArgumentException("invokeAny needs at least one task");
            }
            throw failure;
        } finally {
            cancelRest();
        }
    }

    /** The last goes first, so that no worker that is interrupted takes up another. */
    private void cancelRest() {
        for (Future<T> future : futures.reversed()) {
            future.cancel(true);
        }
    }
}
