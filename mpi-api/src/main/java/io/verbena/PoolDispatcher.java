package io.verbena;

import io.verbena.PoolScheduler.Turn;
import io.verbena.codec.CodecException;
import io.verbena.codec.ValueCodec;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rank 0's side of a pool. Whoever finds both a task and an idle worker sends the one to the other. The dispatcher's own thread
 * takes the replies and notices losses; it waits in MPI only while some worker has a task.
 */
final class PoolDispatcher {
    private final PoolScheduler scheduler;
    private final PoolWorkers workers;
    private final Thread thread =
            Thread.ofPlatform().name("verbena-pool").daemon().unstarted(this::dispatch);

    /** Guarded by itself. */
    private final ValueCodec encoder;

    private final ValueCodec decoder;

    /** Why no worker is left, if not because all were lost. */
    private volatile @Nullable Throwable breakdown;

    PoolDispatcher(PoolScheduler scheduler, PoolWorkers workers, @Nullable Serializer serializer) {
        this.scheduler = scheduler;
        this.workers = workers;
        encoder = Codecs.create(serializer);
        decoder = Codecs.create(serializer);
    }

    void start() {
        thread.start();
    }

    /** Waits until the workers have been sent away. */
    void join() {
        join(thread);
    }

    /** Waits for a thread, and keeps an interrupt for later. */
    static void join(Thread thread) {
        boolean interrupted = false;
        while (thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    <T extends @Nullable Object> PoolTask<T> submit(PoolTask<T> task) {
        task.belongTo(this);
        if (scheduler.add(task)) {
            feed();
        } else {
            end(task, null, noWorker());
        }
        return task;
    }

    /** Sends one task, and returns whether there was one to send and a worker to take it. */
    private boolean feed() {
        Turn turn = scheduler.nextTurn();
        if (turn == null) {
            return false;
        }
        synchronized (encoder) {
            try {
                int end = encode(turn.task());
                workers.send(turn.worker(), encoder.bytes(), end);
            } catch (RuntimeException | Error e) {
                // The reply will never come.
                breakdown = e;
                thread.interrupt();
            } finally {
                encoder.release();
            }
        }
        return true;
    }

    /** In place of a task that cannot be sent, the worker gets null. Its reply then ends the turn as any other does. */
    private int encode(PoolTask<?> task) {
        try {
            return encoder.write(task.work(), PoolChannel.HEADER);
        } catch (CodecException e) {
            task.refusal =
                    new TaskFailedException("the task cannot be sent to a worker: " + e.getMessage(), 0, e.getCause());
            return encoder.write(null, PoolChannel.HEADER);
        }
    }

    private void dispatch() {
        try {
            while (scheduler.awaitTurn()) {
                try {
                    takeNext();
                } catch (InterruptedException | RuntimeException | Error e) {
                    if (breakdown == null) {
                        breakdown = e;
                    }
                    scheduler.loseAll().forEach(task -> end(task, null, noWorker()));
                    failQueue();
                }
            }
            synchronized (encoder) {
                workers.dismiss();
            }
        } finally {
            scheduler.dismissed();
        }
    }

    private void takeNext() throws InterruptedException {
        PoolMessage reply = breakdown == null ? workers.receive() : null;
        if (breakdown != null) {
            throw new InterruptedException();
        }
        if (reply == null) {
            recover();
            return;
        }
        PoolTask<?> task = scheduler.release(reply.worker());
        if (task == null) {
            return;
        }
        // The worker need not wait while its reply is decoded.
        feed();
        int rank = workers.rankOf(reply.worker());
        Object result = null;
        Throwable failure = task.refusal;
        try {
            if (failure == null && !task.isDone()) {
                result = reply.decode(decoder);
                failure = result instanceof PoolFailure thrown ? thrown.toThrowable(rank) : null;
            }
        } catch (RuntimeException | Error e) {
            failure = new TaskFailedException(
                    "the result from rank " + rank + " cannot be read: " + e.getMessage(), rank, e.getCause());
        }
        end(task, result, failure);
    }

    private void recover() {
        for (int worker : workers.takeLost()) {
            PoolTask<?> task = scheduler.lose(worker);
            if (task != null) {
                int rank = workers.rankOf(worker);
                String message = "rank " + rank + " was lost while it ran the task, on attempt " + task.losses
                        + ", which is the last. The task itself may be ending its workers; see mpirun's message for each.";
                end(task, null, new TaskFailedException(message, rank, null));
            }
        }
        if (scheduler.workers() == 0) {
            failQueue();
        }
        while (feed()) {
            // Every task that has come back may find an idle worker.
        }
    }

    private void failQueue() {
        scheduler.drain(false).forEach(task -> end(task, null, noWorker()));
    }

    private TaskFailedException noWorker() {
        Throwable cause = breakdown;
        return new TaskFailedException(
                cause == null
                        ? "the task cannot run, because every worker of the pool has been lost; see mpirun's message for each"
                        : "the task cannot run, because the pool cannot reach its workers: " + cause,
                0,
                cause);
    }

    private void end(PoolTask<?> task, @Nullable Object result, @Nullable Throwable failure) {
        scheduler.countEnd(failure != null && !task.isDone());
        if (task.mapped) {
            settle(task, result, failure);
        } else {
            // A stage may wait for another future, which only the dispatcher's thread can complete.
            Thread.startVirtualThread(() -> settle(task, result, failure));
        }
    }

    private void settle(PoolTask<?> task, @Nullable Object result, @Nullable Throwable failure) {
        try {
            task.end(result, failure);
        } finally {
            scheduler.countSettled();
        }
    }

    /** Interrupts a task, if a worker has it. */
    void interrupt(PoolTask<?> task) {
        Turn turn = scheduler.turnOf(task);
        if (turn != null) {
            workers.interrupt(turn.worker(), turn.number());
        }
    }

    /** Cancels the tasks of every {@code map}, whose results nobody will read now. */
    void cancelMaps() {
        cancel(scheduler.drain(true));
        for (Turn turn : scheduler.turns()) {
            if (turn.task().mapped) {
                turn.task().cancel(true);
            }
        }
    }

    List<Runnable> shutDownNow() {
        scheduler.shutDown();
        scheduler.setMaxAttempts(1);
        List<PoolTask<?>> waiting = scheduler.drain(false);
        List<Runnable> neverRun = new ArrayList<>();
        for (PoolTask<?> task : waiting) {
            if (!task.isDone()) {
                neverRun.add(task.asRunnable());
            }
        }
        for (Turn turn : scheduler.turns()) {
            workers.interrupt(turn.worker(), turn.number());
        }
        cancel(waiting);
        return neverRun;
    }

    private void cancel(List<PoolTask<?>> drained) {
        drained.forEach(task -> task.cancel(false));
        scheduler.drop(drained.size());
    }
}
