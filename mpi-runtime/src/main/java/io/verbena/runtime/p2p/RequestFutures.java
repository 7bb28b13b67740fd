package io.verbena.runtime.p2p;

import io.verbena.runtime.progress.ProgressEngine;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Completes the futures of requests. While there are any, a thread of its own drives progress for them. */
final class RequestFutures implements Runnable {
    private final ProgressEngine engine;
    private final Set<Watched<?>> pending = new HashSet<>();
    private final ArrayDeque<Watched<?>> done = new ArrayDeque<>();
    private boolean driving;

    RequestFutures(ProgressEngine engine) {
        this.engine = engine;
    }

    <S> CompletableFuture<S> watch(
            Operation operation, Callable<@Nullable S> completion, Supplier<Exception> finalized) {
        Watched<S> future = new Watched<>(operation, completion, finalized);
        pending.add(future);
        operation.whenDone(future);
        if (!driving) {
            driving = true;
            Thread.ofPlatform().daemon().name("verbena-futures").start(this);
        }
        return future;
    }

    void close() {
        settleDone();
        pending.forEach(future -> future.fail(future.finalized.get()));
        pending.clear();
    }

    @Override
    public void run() {
        engine.enter();
        try {
            while (!pending.isEmpty()) {
                engine.await(() -> pending.isEmpty() || !done.isEmpty());
                settleDone();
            }
            driving = false;
        } finally {
            engine.exit();
        }
    }

    private void settleDone() {
        for (Watched<?> future = done.poll(); future != null; future = done.poll()) {
            if (pending.remove(future)) {
                future.settle();
            }
        }
    }

    /** Its dependents run on threads of their own, since they may call MPI and block. */
    private final class Watched<S> extends CompletableFuture<S> implements Operation.Listener {
        private final Operation operation;
        private final Callable<@Nullable S> completion;
        private final Supplier<Exception> finalized;

        Watched(Operation operation, Callable<@Nullable S> completion, Supplier<Exception> finalized) {
            this.operation = operation;
            this.completion = completion;
            this.finalized = finalized;
        }

        @Override
        public void onDone(Operation ended) {
            done.add(this);
        }

        @Override
        public boolean cancel(boolean mayInterruptIfRunning) {
            boolean cancelled = false;
            engine.enter();
            try {
                if (pending.contains(this)) {
                    operation.cancel();
                    cancelled = operation.isDone() && operation.outcome() == Outcome.CANCELLED;
                }
                if (cancelled) {
                    pending.remove(this);
                    settle();
                }
            } finally {
                engine.exit();
            }
            return cancelled ? super.cancel(mayInterruptIfRunning) : isCancelled();
        }

        void settle() {
            try {
                S value = completion.call();
                Thread.startVirtualThread(value == null ? () -> super.cancel(false) : () -> complete(value));
            } catch (Exception e) {
                fail(e);
            }
        }

        void fail(Exception cause) {
            Thread.startVirtualThread(() -> completeExceptionally(cause));
        }
    }
}
