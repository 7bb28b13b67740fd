package io.verbena.runtime.instance;

import io.verbena.mca.Log;
import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.mca.catalog.StartUpCheck;
import io.verbena.platform.report.DiagnosisParams;
import io.verbena.platform.wireup.WireUp;
import io.verbena.runtime.buffer.UserBuffers;
import io.verbena.runtime.profile.Profiler;
import io.verbena.runtime.progress.ProgressEngine;
import io.verbena.runtime.wireup.WireUps;
import io.verbena.spi.job.ProcessContext;
import io.verbena.spi.pml.Pml;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** What one process has open between Init and Finalize. */
public final class Instance {
    private static volatile @Nullable Instance current;

    private final ProcessContext context;
    private final Pml pml;
    private final String pmlName;
    private final boolean checked;
    private final @Nullable Profiler profiler;
    private final UncaughtExceptions uncaught = new UncaughtExceptions(this);
    private final ExitWatch exitWatch;
    private final ProgressEngine engine;
    private final UserBuffers buffers;

    private Instance(ProcessContext context, ExitWatch exitWatch) {
        this.context = context;
        this.exitWatch = exitWatch;
        Pml chosen = PmlSelection.open(context);
        pmlName = chosen.getClass().getPackageName().replace("io.verbena.pml.", "");
        checked = context.settings().get(DiagnosisParams.CHECK);
        profiler = context.settings().get(DiagnosisParams.PROFILE).isEmpty() ? null : new Profiler(context, chosen);
        pml = profiler == null ? chosen : profiler.countingPml();
        context.exchangeCards();
        engine = new ProgressEngine(context);
        if (profiler != null) {
            engine.observeCalls(profiler.startClock());
        }
        buffers = new UserBuffers(context.scratch(), context.settings());
    }

    /** Joins the job, together with all its other ranks. A failure ends the job, since they would wait for ever. */
    public static Instance start() {
        Settings settings;
        WireUp wireUp;
        try {
            settings = Settings.load();
            wireUp = WireUps.connect(settings);
        } catch (VerbenaException e) {
            System.err.println(Log.origin() + " " + e.getMessage());
            System.exit(1);
            throw e;
        }
        try {
            ExitWatch exitWatch = new ExitWatch(settings, wireUp);
            exitWatch.install();
            if (wireUp.rank() == 0) {
                StartUpCheck.run(settings);
            }
            Instance instance = new Instance(ProcessContext.join(settings, wireUp), exitWatch);
            if (settings.get(InstanceDeclarations.REPORT_TRANSPORTS)) {
                System.out.println("rank " + wireUp.rank() + " host "
                        + instance.context.self().card().host() + " " + instance.pml.describeTransports());
            }
            instance.engine.startHelper();
            instance.uncaught.install();
            current = instance;
            return instance;
        } catch (VerbenaException e) {
            wireUp.abort(1, Objects.requireNonNull(e.getMessage()));
            throw e;
        }
    }

    /** The session of this process, for MPI_T; null before Init and after Finalize. */
    public static @Nullable Instance current() {
        return current;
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
        for (long idle = 0; !pml.isFlushed(); ) {
            idle = engine.step(idle);
        }
        Fence fence = new Fence(context);
        fence.start();
        for (long idle = 0; !fence.passed; ) {
            idle = engine.step(idle);
        }
        engine.drain();
        whenQuiet.run();
        engine.stopHelper();
        current = null;
        pml.close();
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

    /** For a shutdown hook: whether it is a signal that ends this process. */
    public static boolean isSignalled() {
        return ExitWatch.isSignalled();
    }

    /** Ends the whole job, and never returns: write {@code throw instance.abort(...)}. */
    public Error abort(int status, String message) {
        System.out.flush();
        System.err.flush();
        context.wireUp().abort(status, message);
        return new AssertionError("abort returned");
    }

    /**
     * The launcher's barrier, which opens no connection and leaves no last message in flight. It blocks, so it has a
     * thread of its own while the caller serves peers that still need something.
     */
    private static final class Fence extends Thread {
        private final ProcessContext context;
        private final Thread waiter = Thread.currentThread();
        private volatile boolean passed;

        Fence(ProcessContext context) {
            super("verbena-finalize");
            setDaemon(true);
            this.context = context;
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
