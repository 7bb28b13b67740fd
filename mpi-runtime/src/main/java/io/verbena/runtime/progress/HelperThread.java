package io.verbena.runtime.progress;

import io.verbena.mca.VerbenaException;
import io.verbena.spi.job.ProcessContext;
import java.util.concurrent.locks.LockSupport;

/** Drives progress while the application is away, so that no peer waits for ever on a rank that is computing. */
@SuppressWarnings("ThreadPriorityCheck") // Yielding is how a wait shares a crowded host.
final class HelperThread extends Thread {
    /** A peer that was just served often asks again at once. */
    private static final long LINGER_NANOS = 200_000;

    /** Short jobs are spared the cost of registering for the barrier. */
    private static final int CALLS_WORTH_A_BIAS = 1000;

    private final ProcessContext context;
    private final ProgressToken token;
    private final long intervalNanos;
    private final long lingerNanos;
    private volatile boolean stopped;
    private boolean biasOffered;

    /** Changes whenever an application thread drives progress. A hint: it is read without the token. */
    int polls;

    /** Changes whenever this thread finds work. */
    int finds;

    HelperThread(ProcessContext context, ProgressToken token) {
        super("verbena-progress");
        setDaemon(true);
        this.context = context;
        this.token = token;
        boolean eager = context.settings().get(ProgressDeclarations.PROGRESS_THREAD);
        intervalNanos = eager ? 1 : context.settings().get(ProgressDeclarations.HELPER_MICROS) * 1000L;
        lingerNanos = eager ? Long.MAX_VALUE : LINGER_NANOS;
    }

    /** Call with the token held; the thread then drives nothing more. */
    void finish() {
        stopped = true;
    }

    @Override
    public void run() {
        try {
            while (!stopped) {
                int seen = token.acquisitions();
                int pollsSeen = polls;
                LockSupport.parkNanos(intervalNanos);
                if (token.acquisitions() == seen) {
                    driveWhileAway(seen);
                } else if (!biasOffered && token.acquisitions() > CALLS_WORTH_A_BIAS) {
                    biasOffered = true;
                    token.biasWith(ProcessBarrier.open());
                } else if (polls == pollsSeen) {
                    driveBetweenCalls();
                }
            }
        } catch (VerbenaException e) {
            throw context.fail(e);
        } catch (RuntimeException | Error e) {
            throw context.fail(ProgressEngine.brokenBy(e));
        }
    }

    /** A loop of calls that never wait, such as queries, is never away and yet serves nobody. */
    private void driveBetweenCalls() {
        token.acquire();
        try {
            if (!stopped) {
                finds += context.progress().sweep();
            }
        } finally {
            token.release();
        }
    }

    private void driveWhileAway(int seen) {
        boolean lingering = lingerNanos == Long.MAX_VALUE;
        long lastWork = System.nanoTime();
        while (!stopped && token.acquisitions() == seen && !token.hasRivals() && token.tryAcquire()) {
            int work;
            try {
                work = stopped ? 0 : context.progress().sweep();
                finds += work;
            } finally {
                token.release();
            }
            if (work > 0) {
                lingering = true;
                lastWork = System.nanoTime();
            } else if (!lingering || System.nanoTime() - lastWork > lingerNanos) {
                return;
            } else {
                Thread.yield();
            }
        }
    }
}
