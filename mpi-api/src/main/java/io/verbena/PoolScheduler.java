package io.verbena;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Rank 0's books: which tasks wait, and which worker has which. It sends nothing and completes no future, so no code of the
 * application runs under its lock.
 */
final class PoolScheduler {
    /** A worker's turn at a task. Both ends number a worker's turns from 1. */
    record Turn(int worker, long number, PoolTask<?> task) {}

    private final long startedAt = System.nanoTime();
    private final Deque<PoolTask<?>> queue = new ArrayDeque<>();
    private final Deque<Integer> idle = new ArrayDeque<>();
    private final IdentityHashMap<PoolTask<?>, Turn> turnsByTask = new IdentityHashMap<>();
    private final @Nullable Turn[] turns;
    private final long[] turnsTaken;
    private final BitSet lost = new BitSet();
    private final CountDownLatch terminated = new CountDownLatch(1);
    private int maxAttempts = 3;
    private long announced;
    private long submitted;
    private long ended;
    private long failed;

    /** Tasks that have been accepted, until their futures have run their stages. */
    private long unsettled;

    private boolean shutDown;
    private boolean dismissed;

    PoolScheduler(int workers) {
        turns = new Turn[workers];
        turnsTaken = new long[workers];
        for (int worker = 0; worker < workers; worker++) {
            idle.add(worker);
        }
    }

    synchronized void setMaxAttempts(int attempts) {
        maxAttempts = attempts;
    }

    /** Accepts a task, and returns whether there is still a worker to run it. If not, the caller must end it. */
    synchronized boolean add(PoolTask<?> task) {
        if (shutDown) {
            throw new RejectedExecutionException(
                    "the pool has been shut down; submit tasks within the body of Pool.run");
        }
        submitted++;
        unsettled++;
        announced -= task.announced ? 1 : 0;
        return workers() > 0 && queue.add(task);
    }

    /** Gives the first task that waits to an idle worker, if there are both. The caller must send it. */
    synchronized @Nullable Turn nextTurn() {
        while (!idle.isEmpty() && !queue.isEmpty()) {
            PoolTask<?> task = queue.remove();
            if (task.isDone()) {
                drop(1);
                continue;
            }
            int worker = idle.remove();
            Turn turn = new Turn(worker, ++turnsTaken[worker], task);
            turns[worker] = turn;
            turnsByTask.put(task, turn);
            notifyAll();
            return turn;
        }
        return null;
    }

    /** Waits until some worker has a task, and returns true; or until none will have one again. */
    synchronized boolean awaitTurn() {
        while (turnsByTask.isEmpty() && !(shutDown && queue.isEmpty())) {
            try {
                wait();
            } catch (InterruptedException e) {
                // The dispatcher ends only when the workers may.
            }
        }
        return !turnsByTask.isEmpty();
    }

    /** Takes back the task of a worker that has replied. It is null if the worker was given up meanwhile. */
    synchronized @Nullable PoolTask<?> release(int worker) {
        PoolTask<?> task = takeBack(worker);
        if (task != null) {
            idle.add(worker);
        }
        return task;
    }

    private @Nullable PoolTask<?> takeBack(int worker) {
        Turn turn = turns[worker];
        if (turn == null) {
            return null;
        }
        turns[worker] = null;
        turnsByTask.remove(turn.task());
        return turn.task();
    }

    /** Gives up a worker. Its task goes to the front of the queue, or is returned if it has had all its attempts. */
    synchronized @Nullable PoolTask<?> lose(int worker) {
        lost.set(worker);
        idle.remove(worker);
        PoolTask<?> task = takeBack(worker);
        if (task != null && ++task.losses < maxAttempts) {
            queue.addFirst(task);
            return null;
        }
        return task;
    }

    /** Gives up every worker, and returns the tasks that they had. */
    synchronized List<PoolTask<?>> loseAll() {
        List<PoolTask<?>> tasks = new ArrayList<>(turnsByTask.keySet());
        lost.set(0, turns.length);
        idle.clear();
        turnsByTask.clear();
        Arrays.fill(turns, null);
        return tasks;
    }

    /** Takes the tasks that wait out of the queue. The caller must end them. */
    synchronized List<PoolTask<?>> drain(boolean onlyMapped) {
        List<PoolTask<?>> taken =
                queue.stream().filter(task -> task.mapped || !onlyMapped).toList();
        queue.removeIf(task -> task.mapped || !onlyMapped);
        notifyAll();
        return taken;
    }

    synchronized @Nullable Turn turnOf(PoolTask<?> task) {
        return turnsByTask.get(task);
    }

    synchronized List<Turn> turns() {
        return List.copyOf(turnsByTask.values());
    }

    /** Counts a task whose future is about to be completed. */
    synchronized void countEnd(boolean failure) {
        ended++;
        failed += failure ? 1 : 0;
    }

    /** Counts a task whose future has run its stages. */
    synchronized void countSettled() {
        unsettled--;
        checkTermination();
    }

    /** Counts cancelled tasks that have left the queue. */
    synchronized void drop(int count) {
        ended += count;
        unsettled -= count;
        notifyAll();
        checkTermination();
    }

    /** Changes the number of tasks that are to come. */
    synchronized void announce(long change) {
        announced += change;
    }

    synchronized int workers() {
        return turns.length - lost.cardinality();
    }

    synchronized PoolProgress progress() {
        return new PoolProgress(
                submitted + (shutDown ? 0 : announced),
                ended,
                failed,
                turnsByTask.size(),
                workers(),
                Duration.ofNanos(System.nanoTime() - startedAt));
    }

    synchronized void shutDown() {
        shutDown = true;
        notifyAll();
    }

    synchronized boolean isShutDown() {
        return shutDown;
    }

    /** Notes that the workers have been sent away. */
    synchronized void dismissed() {
        dismissed = true;
        checkTermination();
    }

    private void checkTermination() {
        if (dismissed && unsettled == 0) {
            terminated.countDown();
        }
    }

    boolean isTerminated() {
        return terminated.getCount() == 0;
    }

    boolean awaitTermination(long nanos) throws InterruptedException {
        return terminated.await(nanos, TimeUnit.NANOSECONDS);
    }
}
