package io.verbena.launcher.daemon;

import io.verbena.launcher.link.RmlMessage;
import io.verbena.launcher.link.Threads;
import io.verbena.platform.report.RankState;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** One rank's process: its output, its input, and the verdict on how it ended. */
final class LocalProc {
    /** How long a pipe or socket may stay open after the process has gone, or the reverse. */
    private static final Duration LINGER = Duration.ofSeconds(1);

    private static final List<String> SIGNALS = List.of(
            "HUP", "INT", "QUIT", "ILL", "TRAP", "ABRT", "BUS", "FPE", "KILL", "USR1", "SEGV", "USR2", "PIPE", "ALRM",
            "TERM", "STKFLT", "CHLD", "CONT", "STOP", "TSTP", "TTIN", "TTOU", "URG", "XCPU", "XFSZ");

    private final DaemonContext context;
    private final OutputWindow window;
    private final LocalJob job;
    private final int number;
    private final CountDownLatch exited = new CountDownLatch(1);
    private @Nullable Process process;
    private @Nullable Thread watcher;
    private volatile @Nullable Thread session;
    private volatile boolean inMpi;
    private volatile boolean killed;

    /** The process that has called Init last: the rank itself, or a program of its script. */
    private volatile long mpiProcess;

    private final AtomicInteger inits = new AtomicInteger();

    LocalProc(DaemonContext context, OutputWindow window, LocalJob job, int number) {
        this.context = context;
        this.window = window;
        this.job = job;
        this.number = number;
    }

    LocalJob job() {
        return job;
    }

    int number() {
        return number;
    }

    synchronized void start(ProcessBuilder builder) throws IOException {
        Process started = context.reaper().startRank(builder);
        process = started;
        watcher = Threads.start(toString(), () -> watch(started));
    }

    /** Notes that the calling thread serves this rank's Init. Returns false if another still does. */
    synchronized boolean enterMpi(long pid) {
        if (inMpi) {
            return false;
        }
        inMpi = true;
        mpiProcess = pid;
        session = Thread.currentThread();
        job.noteInit(inits.incrementAndGet());
        return true;
    }

    /** Whether a process was started by the one that has called Init, and so has only inherited this rank's variables. */
    boolean isAncestorOf(long pid) {
        Optional<ProcessHandle> ancestor =
                mpiProcess == 0 ? Optional.empty() : ProcessHandle.of(pid).flatMap(ProcessHandle::parent);
        while (ancestor.isPresent() && ancestor.get().pid() != mpiProcess) {
            ancestor = ancestor.get().parent();
        }
        return ancestor.isPresent();
    }

    void leaveMpi() {
        inMpi = false;
    }

    boolean isInMpi() {
        return inMpi;
    }

    /** How many programs have called Init as this rank. */
    int inits() {
        return inits.get();
    }

    /** Answers an inquiry for a rank that is not between Init and Finalize. */
    void answerIfOutsideMpi() {
        if (!inMpi) {
            String state = exited.getCount() == 0
                    ? "has exited"
                    : session == null ? "has not called Init" : "is past Finalize";
            context.send(new RmlMessage.Reported(job.plan().number(), number, RankState.of(state)));
        }
    }

    /** Its PMI connection broke before Finalize. If the process lives on, it is a script whose program has died. */
    void connectionLost() throws InterruptedException {
        if (!exited.await(LINGER.toMillis(), TimeUnit.MILLISECONDS) && !endsAfterAll()) {
            context.send(lost(failure(1, "the program of " + this + " ended without calling MPI.Finalize().")));
        }
    }

    /** The kernel can take seconds to release the devices of a process whose program is already gone. */
    private boolean endsAfterAll() throws InterruptedException {
        return process != null
                && process.info().command().isEmpty()
                && exited.await(10 * LINGER.toMillis(), TimeUnit.MILLISECONDS);
    }

    RmlMessage.Failure failure(int status, String text) {
        return new RmlMessage.Failure(status, text, job.plan().number() == 1 ? number : -1);
    }

    RmlMessage lost(RmlMessage.Failure failure) {
        return new RmlMessage.RankLost(job.plan().number(), number, failure);
    }

    /** Ends it at once, for a job that goes on without it. */
    void kill() {
        killed = true;
        inMpi = false;
        Process started = started();
        if (started != null && exited.getCount() > 0) {
            context.reaper().end(started);
        }
    }

    /** Writes to its standard input, or closes that for no bytes. Returns whether more can follow. */
    boolean feed(byte[] bytes) {
        Process started = started();
        if (started == null) {
            return false;
        }
        try {
            OutputStream input = started.getOutputStream();
            input.write(bytes);
            input.flush();
            if (bytes.length == 0) {
                input.close();
            }
            return bytes.length > 0;
        } catch (IOException closedByRank) {
            return false;
        }
    }

    /** Kills it unless it has exited by the deadline. */
    void endBy(long deadlineNanos) throws InterruptedException {
        Process started = started();
        if (started != null && !exited.await(deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS)) {
            context.reaper().end(started);
        }
    }

    void awaitOutput() throws InterruptedException {
        Thread thread;
        synchronized (this) {
            thread = watcher;
        }
        // A process that is stuck in the kernel outlasts even SIGKILL.
        if (thread != null) {
            thread.join(5 * LINGER.toMillis());
        }
    }

    private synchronized @Nullable Process started() {
        return process;
    }

    private void watch(Process started) throws InterruptedException {
        Thread out = Threads.start(this + " stdout", () -> pump(started, false));
        Thread err = Threads.start(this + " stderr", () -> pump(started, true));
        int status = started.waitFor();
        exited.countDown();
        window.release(0);
        Thread lastSession = session;
        if (lastSession != null && inMpi) {
            // An abort that is still in the socket says more than the status does.
            lastSession.join(LINGER.toMillis() / 4);
        }
        if (status != 0 && inits.get() == 0) {
            // Its last output may show the cause to be another MPI.
            err.join(LINGER.toMillis() / 4);
        }
        context.send(exitMessage(status, context.reaper().signalOf(started, status)));
        long deadline = System.nanoTime() + LINGER.toNanos();
        out.join(LINGER);
        err.join(Duration.ofNanos(deadline - System.nanoTime()));
        context.reaper().end(started);
        out.join(LINGER);
        err.join(LINGER);
    }

    private RmlMessage exitMessage(int status, int signal) {
        if (signal > 0 && signal <= SIGNALS.size()) {
            String name = SIGNALS.get(signal - 1);
            return lost(failure(
                    status,
                    this + " ended on signal " + signal + " (SIG" + name + "), status " + status + "."
                            + (name.equals("KILL")
                                    ? " If nobody killed it, the host may have run out of memory."
                                    : "")));
        }
        if (status != 0) {
            if (inMpi || killed || context.settings().get(LaunchParams.ABORT_ON_NON_ZERO)) {
                RmlMessage.Failure failure = failure(status, this + " exited with status " + status + ".");
                // After Finalize, a status is the program's verdict and no fault.
                return inMpi || killed ? lost(failure) : failure;
            }
            context.send(
                    new RmlMessage.Warning(toString(), "it exited with status " + status + ", and the job goes on."));
        }
        return inMpi
                ? lost(failure(1, this + " exited without calling MPI.Finalize()."))
                : new RmlMessage.Exited(job.plan().number(), number, toString(), inits.get());
    }

    private void pump(Process started, boolean error) throws InterruptedException {
        byte[] buffer = new byte[32 * 1024];
        int count;
        do {
            try {
                count = (error ? started.getErrorStream() : started.getInputStream()).read(buffer);
            } catch (IOException closed) {
                count = -1;
            }
            if (error && count > 0 && inits.get() == 0 && ForeignMpi.isRefusal(buffer, count)) {
                context.send(failure(1, this + ForeignMpi.EXPLANATION));
            }
            RmlMessage.Output output = new RmlMessage.Output(
                    context.setup().id(),
                    job.plan().number(),
                    number,
                    error,
                    Arrays.copyOf(buffer, Math.max(count, 0)));
            window.take(output.weight(), started);
            context.send(output);
        } while (count >= 0);
    }

    @Override
    public String toString() {
        int jobNumber = job.plan().number();
        return "rank " + number + (jobNumber == 1 ? "" : " of job " + jobNumber) + " on host "
                + context.setup().host();
    }
}
