package io.verbena;

import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** A task on rank 0, and its future. */
final class PoolTask<T extends @Nullable Object> extends CompletableFuture<T> {
    /** Wraps a runnable, which might be a callable too. */
    private record Run(Runnable action) implements Callable<@Nullable Void> {
        @Override
        public @Nullable Void call() {
            action.run();
            return null;
        }
    }

    /** Whether a {@code map} made it. Its future then has no stages of the application's. */
    final boolean mapped;

    /** Whether the pool's progress has counted it in advance. */
    final boolean announced;

    /** The workers that were lost while they had it. Guarded by the scheduler. */
    int losses;

    /** Dropped at the end, since a future may be kept for long. */
    private volatile @Nullable Callable<?> work;

    private final @Nullable T fixedResult;
    private volatile @Nullable PoolDispatcher dispatcher;

    /** Why it could not be sent, if so. */
    volatile @Nullable Throwable refusal;

    private PoolTask(Callable<?> work, @Nullable T fixedResult, boolean mapped, boolean announced) {
        this.work = work;
        this.fixedResult = fixedResult;
        this.mapped = mapped;
        this.announced = announced;
    }

    static <T extends @Nullable Object> PoolTask<T> calling(Callable<T> work) {
        return new PoolTask<>(work, null, false, false);
    }

    static <T extends @Nullable Object> PoolTask<T> running(Runnable work, T result) {
        return new PoolTask<>(new Run(work), result, false, false);
    }

    static <T extends @Nullable Object> PoolTask<T> mapping(Callable<T> work, boolean announced) {
        return new PoolTask<>(work, null, true, announced);
    }

    void belongTo(PoolDispatcher owner) {
        dispatcher = owner;
    }

    @Nullable
    Callable<?> work() {
        return work;
    }

    /** The task in a form that the application can run itself. */
    Runnable asRunnable() {
        Callable<?> callable = Objects.requireNonNull(work);
        return callable instanceof Run run ? run.action() : new FutureTask<>(callable);
    }

    /** Completes the future, and runs its stages. */
    @SuppressWarnings({"unchecked", "NullAway"}) // The worker has run a Callable<T>.
    void end(@Nullable Object result, @Nullable Throwable failure) {
        work = null;
        if (failure == null) {
            complete(fixedResult != null ? fixedResult : (T) result);
        } else if (failure instanceof CancellationException || failure instanceof CompletionException) {
            // A future would take the one for its own cancellation, and unwrap the other.
            completeExceptionally(new CompletionException(failure));
        } else {
            completeExceptionally(failure);
        }
    }

    /** Unlike other completable futures, this one can interrupt its task. */
    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
        boolean cancels = !isDone() && super.cancel(mayInterruptIfRunning);
        PoolDispatcher owner = dispatcher;
        if (cancels && mayInterruptIfRunning && owner != null) {
            owner.interrupt(this);
        }
        return isCancelled();
    }
}
