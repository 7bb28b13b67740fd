package mpi;

import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.progress.ProgressEngine;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Completes the futures of requests. While there are any, a thread of its own drives progress for them. */
final class Futures implements Runnable {
    private final ProgressEngine engine;
    private final Set<Watched> pending = new HashSet<>();
    private final ArrayDeque<Watched> done = new ArrayDeque<>();
    private boolean driving;

    Futures(ProgressEngine engine) {
        this.engine = engine;
    }

    /** Call with the progress token held. */
    CompletableFuture<Status> watch(Request request) {
        Operation operation = request.operation;
        if (operation == null) {
            return CompletableFuture.completedFuture(new Status());
        }
        Watched future = new Watched(request);
        pending.add(future);
        operation.whenDone(future);
        if (!driving) {
            driving = true;
            Thread.ofPlatform().daemon().name("verbena-futures").start(this);
        }
        return future;
    }

    /** Settles every future, at Finalize. Call with the progress token held. */
    void close() {
        settleDone();
        for (Watched future : pending) {
            future.deliver(null, new MPIException("MPI was finalized before the request was complete"));
        }
        pending.clear();
    }

    @Override
    public void run() {
        engine.enter();
        try {
            for (long idle = 0; !pending.isEmpty(); settleDone()) {
                idle = done.isEmpty() ? engine.step(idle) : 0;
            }
            driving = false;
        } finally {
            engine.exit();
        }
    }

    private void settleDone() {
        for (Watched future = done.poll(); future != null; future = done.poll()) {
            if (pending.remove(future)) {
                try {
                    future.deliver(future.request.completeWithStatus(), null);
                } catch (MpiError e) {
                    future.deliver(null, future.request.raise(e));
                }
            }
        }
    }

    private final class Watched extends CompletableFuture<Status> implements Operation.Listener {
        private final Request request;

        Watched(Request request) {
            this.request = request;
        }

        @Override
        public void onDone(Operation operation) {
            done.add(this);
        }

        /** Succeeds only if the operation ends at once, so that the buffer of a cancelled future is free for use. */
        @Override
        public boolean cancel(boolean mayInterruptIfRunning) {
            boolean cancelled;
            engine.enter();
            try {
                Operation operation = pending.contains(this) ? request.operation : null;
                if (operation != null) {
                    operation.cancel();
                }
                cancelled = operation != null && operation.isDone() && operation.outcome() == Outcome.CANCELLED;
                if (cancelled) {
                    pending.remove(this);
                    request.complete();
                }
            } finally {
                engine.exit();
            }
            return cancelled ? super.cancel(mayInterruptIfRunning) : isCancelled();
        }

        /** The application's stages may block, so they never run in the thread that drives progress. */
        void deliver(@Nullable Status status, @Nullable MPIException failure) {
            Thread.startVirtualThread(() -> {
                if (failure != null) {
                    completeExceptionally(failure);
                } else if (Objects.requireNonNull(status).wasCancelled()) {
                    super.cancel(false);
                } else {
                    complete(status);
                }
            });
        }
    }
}
