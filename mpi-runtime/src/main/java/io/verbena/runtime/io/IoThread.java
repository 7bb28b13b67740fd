package io.verbena.runtime.io;

import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.spi.progress.Poller;
import java.util.ArrayDeque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The non-blocking accesses to one file, which a thread of its own carries out in order. Use with the progress token held. */
final class IoThread implements Poller {
    private static final long IDLE_MILLIS = 100;

    private final IoRuntime runtime;
    private final ArrayDeque<Task> tasks = new ArrayDeque<>();
    /** Its thread ends when idle, so that open files do not use up the process's threads. */
    private final ExecutorService worker = new ThreadPoolExecutor(
            0,
            1,
            IDLE_MILLIS,
            TimeUnit.MILLISECONDS,
            new LinkedBlockingQueue<>(),
            Thread.ofPlatform().name("verbena-io").daemon().factory());

    private record Task(FileAccess access, DataSieving sieve, Future<?> future) {}

    IoThread(IoRuntime runtime) {
        this.runtime = runtime;
    }

    void start(FileAccess access, DataSieving sieve) {
        if (tasks.isEmpty()) {
            runtime.instance.context().progress().add(this);
        }
        tasks.addLast(new Task(access, sieve, worker.submit(sieve)));
    }

    @Override
    public int poll() {
        int finished = 0;
        for (; !tasks.isEmpty() && tasks.getFirst().future.isDone(); finished++) {
            Task task = tasks.removeFirst();
            if (tasks.isEmpty()) {
                runtime.instance.context().progress().remove(this);
            }
            if (task.future.state() == Future.State.FAILED) {
                Throwable cause = task.future.exceptionNow();
                task.access.fail(
                        new MpiError(ErrorClass.INTERN, "a non-blocking file access failed with " + cause, cause));
            }
            task.sieve.close();
            task.access.finish();
        }
        return finished;
    }

    void drain() {
        runtime.engine.await(tasks::isEmpty);
    }

    void close() {
        drain();
        worker.shutdown();
    }
}
