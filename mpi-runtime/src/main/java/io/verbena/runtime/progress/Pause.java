package io.verbena.runtime.progress;

import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import java.util.concurrent.locks.LockSupport;

/** How a waiting thread lets others run. */
@SuppressWarnings("ThreadPriorityCheck") // Yielding is how a wait shares a crowded host.
@Hot
final class Pause {
    private Pause() {}

    /** Virtual threads that yield to one another keep their carrier from all that were woken, so these sleep. */
    static void briefly() {
        if (Thread.currentThread().isVirtual()) {
            sleep(1);
        } else {
            Thread.yield();
        }
    }

    /** An interrupted thread would not sleep, and many waits outlast an interrupt. */
    @Cold
    static void sleep(long nanos) {
        boolean interrupted = Thread.interrupted();
        LockSupport.parkNanos(nanos);
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
