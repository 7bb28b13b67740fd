package io.verbena.runtime.instance;

import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.mca.catalog.StartUpCheck;
import io.verbena.platform.report.DiagnosisParams;
import io.verbena.platform.wireup.FaultNotice;
import io.verbena.platform.wireup.WireUp;
import io.verbena.runtime.buffer.UserBuffers;
import io.verbena.runtime.profile.Profiler;
import io.verbena.runtime.progress.ProgressEngine;
import io.verbena.spi.job.FailureHandler;
import io.verbena.spi.job.Peer;
import io.verbena.spi.job.ProcessContext;
import io.verbena.spi.pml.Pml;
import io.verbena.spi.progress.Awaitable;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** What one rank has open between Init and Finalize: its link to the launcher, its PML and its progress engine. */
public final class Instance implements FailureHandler {

    private final ProcessContext context;
    private final Pml pml;
    private final String pmlName;
    private final boolean checked;
    private final boolean faultTolerant;
    private final @Nullable Profiler profiler;
    private final UncaughtExceptions uncaught;
    private final JobAbort abort;
    private final ExitWatch exitWatch;
    private final ProgressEngine engine;
    private final UserBuffers buffers;
    private volatile boolean open = true;
    private @Nullable BiConsumer<Peer, VerbenaException> lossListener;

    private Instance(ProcessContext context, JobAbort abort, ExitWatch exitWatch) {
        this.abort = abort;
        uncaught = new UncaughtExceptions(abort);
        context.setFailureHandler(this);
        this.context = context;
        this.exitWatch = exitWatch;
        Pml chosen = PmlSelection.joinAndOpen(context);
        pmlName = chosen.getClass().getPackageName().replace("io.verbena.pml.", "");
        checked = context.settings().get(DiagnosisParams.CHECK);
        profiler = context.settings().get(DiagnosisParams.PROFILE).isEmpty() ? null : new Profiler(context, chosen);
        pml = profiler == null ? chosen : profiler.countingPml();
        faultTolerant = context.settings().get(DiagnosisParams.FAULT_TOLERANT) && askToOutliveRanks();
        context.exchangeCards();
        engine = new ProgressEngine(context);
        if (profiler != null) {
            engine.observeCalls(profiler.startClock());
        }
        buffers = new UserBuffers(context.scratch(), context.settings());
    }

    /**
     * Joins the job, together with all its other ranks. A failure ends the job, since they would wait for ever.
     *
     * @param exit ends this process once the launcher has been told to end the job
     * @param ownsProcess whether the job is to end when this process exits early, or a thread dies of an exception
     */
    public static Instance start(Settings settings, WireUp wireUp, IntConsumer exit, boolean ownsProcess) {
        JobAbort abort = new JobAbort(wireUp, exit);
        try {
            ExitWatch exitWatch = new ExitWatch(settings, abort);
            if (ownsProcess) {
                exitWatch.install();
            }
            if (wireUp.rank() == 0) {
                StartUpCheck.run(settings);
            }
            Instance instance = new Instance(ProcessContext.begin(settings, wireUp), abort, exitWatch);
            if (settings.get(InstanceDeclarations.REPORT_TRANSPORTS)) {
                System.out.println("rank " + wireUp.rank() + " host "
                        + instance.context.self().card().host() + " " + instance.pml.describeTransports());
            }
            if (ownsProcess) {
                instance.uncaught.install();
            }
            return instance;
        } catch (VerbenaException e) {
            throw abort.run(1, Objects.requireNonNull(e.getMessage()));
        }
    }

    /** mpirun lets ranks be lost from the next fence on. */
    private boolean askToOutliveRanks() {
        WireUp wireUp = context.wireUp();
        if (wireUp.rank() == 0 && wireUp.outlivesRanks()) {
            wireUp.announce(FaultNotice.watched(context.self().job().id()));
        } else if (wireUp.rank() == 0) {
            context.warn(DiagnosisParams.FAULT_TOLERANT
                    + " has no effect: only a job that mpirun starts can outlive a rank.");
        }
        return wireUp.outlivesRanks();
    }

    public boolean isFaultTolerant() {
        return faultTolerant;
    }

    /** False once it has finished. */
    public boolean isOpen() {
        return open;
    }

    /** Has a listener hear of lost peers, which otherwise end the job. */
    public void onPeerLost(BiConsumer<Peer, VerbenaException> listener) {
        lossListener = listener;
    }

    @Override
    public void peerLost(Peer peer, VerbenaException cause) {
        if (lossListener == null) {
            awaitLaunchersVerdict();
            throw context.fail(cause);
        }
        lossListener.accept(peer, cause);
    }

    /** If a lost peer has died, the launcher is about to end the job, and its report is the one to show. */
    public void awaitLaunchersVerdict() {
        long deadline = System.nanoTime() + context.settings().get(ProcessContext.PEER_LOSS_GRACE) * 1_000_000L;
        while (deadline - System.nanoTime() > 0) {
            LockSupport.parkNanos(deadline - System.nanoTime());
        }
    }

    public ProcessContext context() {
        return context;
    }

    public Pml pml() {
        return pml;
    }

    public String pmlName() {
        return pmlName;
    }

    /** Whether the job runs in checking mode. */
    public boolean isChecked() {
        return checked;
    }

    /** Sends mpirun the profile so far, if one is wanted. Call with the progress token held. */
    public void reportProfile() {
        if (profiler != null) {
            profiler.report();
        }
    }

    public ProgressEngine engine() {
        return engine;
    }

    public UserBuffers buffers() {
        return buffers;
    }

    /** Leaves the job, together with all its other ranks. Call with the progress token held.
     *
     * @param whenQuiet runs once all that the others have sent has arrived
     */
    public void finish(Runnable whenQuiet) {
        exitWatch.noteFinalize();
        reportProfile();
        pml.expectDisconnects();
        engine.await(pml::isFlushed);
        Fence fence = new Fence(context);
        fence.start();
        engine.await(fence);
        engine.drain();
        whenQuiet.run();
        engine.stopHelper();
        open = false;
        pml.close();
        context.containers().close();
        context.wireUp().finish();
        uncaught.remove();
    }

    /** Whether an exception that ends the calling thread ends the job. */
    public boolean endsWithCurrentThread() {
        return uncaught.endsJob(Thread.currentThread());
    }

    /** Sets some heap aside, with which to show an {@link OutOfMemoryError} in full. */
    public void reserveMemory() {
        uncaught.reserveMemory();
    }

    /** See {@link ExitWatch}. */
    public void finalizeAtExit(Runnable finalize, @Nullable BooleanSupplier unless) {
        exitWatch.finalizeWith(finalize, unless);
    }

    /** The thread in which a process that has stayed for its sessions leaves the job, once it is exiting. */
    public @Nullable Thread leaver() {
        return exitWatch.leaver();
    }

    /** For a shutdown hook: whether it is a signal that ends this process. */
    public static boolean isSignalled() {
        return ExitWatch.isSignalled();
    }

    /** Ends the whole job: write {@code throw instance.abort(...)}. */
    @Override
    public Error abort(int status, String message) {
        return abort.run(status, message);
    }

    @Override
    public Error abortAlone(int status, String message) {
        return abort.run(status, message, true);
    }

    /**
     * The launcher's barrier, which opens no connection and leaves no last message in flight. It blocks, so it has a
     * thread of its own while the caller serves peers that still need something.
     */
    private static final class Fence extends Thread implements Awaitable {
        private final ProcessContext context;
        private final Thread waiter = Thread.currentThread();
        private volatile boolean passed;

        Fence(ProcessContext context) {
            super("verbena-finalize");
            setDaemon(true);
            this.context = context;
        }

        @Override
        public boolean isDone() {
            return passed;
        }

        @Override
        public void run() {
            try {
                context.wireUp().fence();
            } catch (VerbenaException e) {
                throw context.fail(e);
            }
            passed = true;
            LockSupport.unpark(waiter);
        }
    }
}
