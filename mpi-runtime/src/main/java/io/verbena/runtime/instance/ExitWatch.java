package io.verbena.runtime.instance;

import io.verbena.mca.Settings;
import io.verbena.platform.wireup.WireUp;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** A shutdown hook that ends the job if this rank exits without Finalize, under a launcher that would let it go on. */
final class ExitWatch extends Thread {
    private final JobAbort abort;
    private final int graceMillis;
    private final CountDownLatch finalizing = new CountDownLatch(1);

    ExitWatch(Settings settings, JobAbort abort) {
        super("verbena-exit");
        this.abort = abort;
        graceMillis = settings.get(InstanceDeclarations.EXIT_GRACE);
    }

    void install() {
        WireUp wireUp = abort.wireUp();
        if (graceMillis >= 0 && wireUp.size() > 1 && !wireUp.endsJobWhenARankDies()) {
            wireUp.endJobIfKilled();
            try {
                Runtime.getRuntime().addShutdownHook(this);
            } catch (IllegalStateException exitingAlready) {
                // The program itself runs in a hook.
            }
        }
    }

    void noteFinalize() {
        finalizing.countDown();
    }

    /** Hooks run side by side, and one of the application's may be about to call Finalize. */
    @Override
    public void run() {
        try {
            if (finalizing.getCount() > 0 && !isSignalled() && !finalizing.await(graceMillis, TimeUnit.MILLISECONDS)) {
                throw abort.run(
                        1,
                        "exited without calling MPI.Finalize().\n  Fix:   Call it in every rank. If a shutdown hook does, raise "
                                + InstanceDeclarations.EXIT_GRACE + ".");
            }
        } catch (InterruptedException e) {
            interrupt();
        }
    }

    /** A launcher that signals the ranks gives their hooks a time of its own choosing, which an abort would cut short. */
    static boolean isSignalled() {
        return Thread.getAllStackTraces().keySet().stream()
                .anyMatch(thread -> thread.getName().matches("SIG[A-Z]+ handler"));
    }
}
