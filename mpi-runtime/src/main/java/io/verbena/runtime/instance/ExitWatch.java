package io.verbena.runtime.instance;

import io.verbena.mca.Settings;
import io.verbena.platform.wireup.WireUp;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A shutdown hook for a rank that exits without Finalize. It makes that call if an API has asked for it, and else ends the job
 * under a launcher that would let it go on.
 */
final class ExitWatch extends Thread {
    private final JobAbort abort;
    private final int graceMillis;
    private final CountDownLatch finalizing = new CountDownLatch(1);
    private final boolean allowed;
    private volatile boolean endsJob;
    private volatile @Nullable Runnable implicitFinalize;

    /** Set in a process that stays in the job for its sessions: whether the application still has something open. */
    private volatile @Nullable BooleanSupplier inUse;

    private volatile @Nullable Thread leaver;

    ExitWatch(Settings settings, JobAbort abort) {
        super("verbena-exit");
        this.abort = abort;
        graceMillis = settings.get(InstanceDeclarations.EXIT_GRACE);
        allowed = settings.get(InstanceDeclarations.EXIT_WITHOUT_SYNC);
    }

    void install() {
        WireUp wireUp = abort.wireUp();
        if (graceMillis >= 0 && wireUp.size() > 1 && !wireUp.endsJobWhenARankDies()) {
            wireUp.endJobIfKilled();
            endsJob = true;
            register();
        }
    }

    synchronized void finalizeWith(Runnable finalize, @Nullable BooleanSupplier unless) {
        boolean registered = endsJob || implicitFinalize != null;
        if (unless != null) {
            inUse = unless;
        }
        implicitFinalize = finalize;
        if (!registered) {
            register();
        }
    }

    private void register() {
        try {
            Runtime.getRuntime().addShutdownHook(this);
        } catch (IllegalStateException exitingAlready) {
            // The program itself runs in a hook.
        }
    }

    @Nullable
    Thread leaver() {
        return leaver;
    }

    void noteFinalize() {
        finalizing.countDown();
    }

    /** Hooks run side by side, and one of the application's may be about to call Finalize. */
    @Override
    public void run() {
        try {
            if (finalizing.getCount() == 0 || isSignalled()) {
                return;
            }
            Runnable finalize = implicitFinalize;
            if (!(finalize != null ? finalizeLast(finalize) : finalizing.await(graceMillis, TimeUnit.MILLISECONDS))
                    && endsJob) {
                throw abort.run(
                        1,
                        "exited without calling MPI.Finalize().\n  Fix:   Call it in every rank. If a shutdown hook does, raise "
                                + InstanceDeclarations.EXIT_GRACE + ".");
            }
        } catch (InterruptedException e) {
            interrupt();
        }
    }

    /** Returns false if the call is not due, or the other ranks have not come in time. */
    private boolean finalizeLast(Runnable finalize) throws InterruptedException {
        long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(graceMillis);
        while (mayOtherHooksRun() && System.nanoTime() - deadline < 0) {
            Thread.sleep(1);
        }
        if (finalizing.getCount() == 0) {
            return true;
        }
        BooleanSupplier busy = inUse;
        if (busy != null && !allowed && busy.getAsBoolean()) {
            return false;
        }
        Thread call = Thread.ofPlatform().name("exit").start(finalize);
        leaver = busy != null ? call : null;
        // A hook cannot see the status of System.exit, which may be an error that should end the job soon.
        call.join(allowed || busy != null || !isInSystemExit() ? 0 : Math.max(1, graceMillis));
        return !call.isAlive();
    }

    /** The thread that starts the hooks waits only when it has started all. */
    private boolean mayOtherHooksRun() {
        return Thread.getAllStackTraces().keySet().stream()
                .anyMatch(thread -> !thread.isDaemon() && !equals(thread) && thread.getState() != State.WAITING);
    }

    private static boolean isInSystemExit() {
        return Thread.getAllStackTraces().values().stream()
                .flatMap(Arrays::stream)
                .anyMatch(frame -> frame.getClassName().equals("java.lang.Shutdown")
                        && frame.getMethodName().equals("exit"));
    }

    /** A launcher that signals the ranks gives their hooks a time of its own choosing, which an abort would cut short. */
    static boolean isSignalled() {
        return Thread.getAllStackTraces().keySet().stream()
                .anyMatch(thread -> thread.getName().matches("SIG[A-Z]+ handler"));
    }
}
