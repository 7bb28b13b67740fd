package io.verbena.runtime.diagnosis;

import io.verbena.mca.Log;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.report.ControlMessage;
import io.verbena.platform.report.DiagnosisParams;
import io.verbena.platform.report.RankReport;
import io.verbena.platform.report.RankState;
import io.verbena.platform.report.TerminationReport;
import io.verbena.runtime.comm.Communicators;
import io.verbena.runtime.instance.Instance;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import jdk.jfr.FlightRecorder;
import org.jspecify.annotations.Nullable;

/**
 * A thread that looks at this rank four times a second, whatever the application is doing. It answers mpirun, notices a
 * stall and a flight recording, and says where the rank was when a signal ends it.
 */
public final class Watchdog extends Thread {
    private static final int LOOK_EVERY_MILLIS = 250;

    private final Instance instance;
    private final Communicators communicators;
    private final CloseGuard closeGuard;
    private final Thread initThread = Thread.currentThread();
    private final Object examining = new Object();
    private final @Nullable File controlFile;
    private long heard;
    private @Nullable StallWatch stalls;
    private boolean settled;
    private boolean awaitsRecorder = ModuleLayer.boot().findModule("jdk.jfr").isPresent();
    private volatile boolean finished;

    /** Call on the thread that calls Init. */
    public Watchdog(Instance instance, Communicators communicators) {
        super("verbena-watchdog");
        setDaemon(true);
        this.instance = instance;
        this.communicators = communicators;
        closeGuard = new CloseGuard(instance);
        String file = System.getenv(RankReport.INQUIRY_FILE);
        controlFile = file == null ? null : new File(file);
        noticeRecorder();
    }

    public CloseGuard closeGuard() {
        return closeGuard;
    }

    /** Call when the instance has ended. */
    public void finish() {
        finished = true;
    }

    @Override
    public void run() {
        while (true) {
            LockSupport.parkNanos(LOOK_EVERY_MILLIS * 1_000_000L);
            if (finished) {
                return;
            }
            try {
                look();
            } catch (VerbenaException finalizedMeanwhile) {
                return;
            } catch (OutOfMemoryError applications) {
                // The thread that has filled the heap either recovers or is the one to be shown.
            }
        }
    }

    private void look() {
        if (!settled) {
            settle();
        }
        noticeRecorder();
        if (hasControlMessages()) {
            Set<ControlMessage> news = readControlMessages();
            if (finished) {
                return;
            }
            if (news.contains(ControlMessage.RELEASE)) {
                closeGuard.release();
            }
            if (news.contains(ControlMessage.INQUIRE)) {
                answer();
            }
        }
        closeGuard.look(stalls != null);
        if (stalls != null) {
            stalls.look();
        }
    }

    /** What Init, and a job that is over by now, are spared. */
    private void settle() {
        settled = true;
        int delay = instance.context().settings().get(DiagnosisParams.DEADLOCK_DELAY);
        if (delay >= 0) {
            stalls = new StallWatch(instance, initThread, Math.max(1, delay / LOOK_EVERY_MILLIS));
        }
        try {
            Runtime.getRuntime().addShutdownHook(new SignalHook());
        } catch (IllegalStateException exitingAlready) {
            // The program itself runs in a hook.
        }
        instance.reserveMemory();
    }

    private synchronized boolean hasControlMessages() {
        return controlFile != null && controlFile.length() > heard;
    }

    /** Those that have not been read yet. A dismissal takes effect at once. */
    private synchronized Set<ControlMessage> readControlMessages() {
        Set<ControlMessage> news = EnumSet.noneOf(ControlMessage.class);
        if (controlFile != null) {
            try (InputStream in = new FileInputStream(controlFile)) {
                in.skipNBytes(heard);
                byte[] codes = in.readAllBytes();
                heard += codes.length;
                for (byte code : codes) {
                    news.add(ControlMessage.of(code));
                }
            } catch (IOException none) {
                // mpirun has sent nothing yet, or has cleaned up.
            }
        }
        if (news.contains(ControlMessage.DISMISS)) {
            finished = true;
        }
        return news;
    }

    private void answer() {
        RankSnapshot snapshot = new RankSnapshot(instance, communicators, initThread, closeGuard);
        RankState state = run(snapshot);
        instance.context().wireUp().report(state);
        if (stalls != null) {
            stalls.answered(state.standstill() != null, snapshot.foundOnlyTests());
        }
    }

    private RankState run(RankSnapshot snapshot) {
        synchronized (examining) {
            return snapshot.run();
        }
    }

    private void noticeRecorder() {
        if (awaitsRecorder && FlightRecorder.isInitialized()) {
            awaitsRecorder = false;
            instance.engine().enter();
            try {
                instance.engine()
                        .observeCalls(new FlightEvents(instance.context().self().rank()));
            } finally {
                instance.engine().exit();
            }
        }
    }

    /** A scheduler signals the ranks along with mpirun, which then cannot ask them any more. */
    private final class SignalHook extends Thread {
        SignalHook() {
            super("verbena-signal");
        }

        @Override
        public void run() {
            if (finished || !Instance.isSignalled()) {
                return;
            }
            readControlMessages();
            if (finished) {
                return;
            }
            finished = true;
            RankState state = Watchdog.this.run(new RankSnapshot(instance, communicators, initThread, closeGuard));
            try {
                if (!instance.context().wireUp().report(new TerminationReport(state))) {
                    StringBuilder text = new StringBuilder(
                            Log.origin() + " rank " + instance.context().self().rank() + " was ended by a signal:");
                    state.lines().forEach(line -> text.append("\n  ").append(line.plain()));
                    System.err.println(text);
                }
            } catch (VerbenaException launcherGone) {
                // Nobody is left to tell.
            }
        }
    }
}
