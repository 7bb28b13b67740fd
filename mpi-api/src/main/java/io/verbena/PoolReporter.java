package io.verbena;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Tells one listener a pool's progress, at intervals and at the end. */
final class PoolReporter {
    private final CountDownLatch finished = new CountDownLatch(1);
    private final Thread thread;

    PoolReporter(PoolScheduler scheduler, Duration interval, Consumer<? super PoolProgress> listener) {
        thread = Thread.ofPlatform().name("verbena-pool-progress").daemon().start(() -> {
            try {
                while (!finished.await(TimeUnit.NANOSECONDS.convert(interval), TimeUnit.NANOSECONDS)) {
                    listener.accept(scheduler.progress());
                }
                listener.accept(scheduler.progress());
            } catch (InterruptedException e) {
                // Only the listener can do that, and it hears no more.
            }
        });
    }

    /** Returns when the listener has heard the last. */
    void finish() {
        finished.countDown();
        PoolDispatcher.join(thread);
    }
}
