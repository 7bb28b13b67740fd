package io.verbena.runtime.diagnosis;

import io.verbena.mca.Log;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.report.ControlMessage;
import io.verbena.platform.report.DiagnosisParams;
import io.verbena.platform.report.RankReport;
import io.verbena.platform.report.RankState;
import io.verbena.platform.report.TerminationReport;
import io.verbena.runtime.comm.Communicators;
import io.verbena.runtime.session.Session;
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
public final class Inspector extends Thread {
    private static final int LOOK_EVERY_MILLIS = 250;

    private final Session session;
    private final Communicators communicators;
    private final Closings closings;
    private final Thread initThread = Thread.currentThread();
    private final Object examining = new Object();
    private final @Nullable File summonses;
    private long heard;
    private @Nullable StallWatch stalls;
    private boolean settled;
    private boolean awaitsRecorder = ModuleLayer.boot().findModule("jdk.jfr").isPresent();
    private volatile boolean finished;

    /** Call on the thread that calls Init. */
    public Inspector(Session session, Communicators communicators) {
        super("verbena-inspector");
        setDaemon(true);
        this.session = session;
        this.communicators = communicators;
        closings = new Closings(session);
        String file = System.getenv(RankReport.INQUIRY_FILE);
        summonses = file == null ? null : new File(file);
        noticeRecorder();
    }

    public Closings closings() {
        return closings;
    }

    /** Call when the session has ended. */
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
        if (isSummoned()) {
            Set<ControlMessage> news = readSummonses();
            if (finished) {
                return;
            }
            if (news.contains(ControlMessage.RELEASE)) {
                closings.release();
            }
            if (news.contains(ControlMessage.INQUIRE)) {
                answer();
            }
        }
        closings.look(stalls != null);
        if (stalls != null) {
            stalls.look();
        }
    }

    /** What Init, and a job that is over by now, are spared. */
    private void settle() {
        settled = true;
        int delay = session.context().settings().get(DiagnosisParams.DEADLOCK_DELAY);
        if (delay >= 0) {
            stalls = new StallWatch(session, initThread, Math.max(1, delay / LOOK_EVERY_MILLIS));
        }
        try {
            Runtime.getRuntime().addShutdownHook(new Farewell());
        } catch (IllegalStateException exitingAlready) {
            // The program itself runs in a hook.
        }
        session.reserveMemory();
    }

    private synchronized boolean isSummoned() {
        return summonses != null && summonses.length() > heard;
    }

    /** Those that have not been read yet. A dismissal takes effect at once. */
    private synchronized Set<ControlMessage> readSummonses() {
        Set<ControlMessage> news = EnumSet.noneOf(ControlMessage.class);
        if (summonses != null) {
            try (InputStream in = new FileInputStream(summonses)) {
                in.skipNBytes(heard);
                byte[] codes = in.readAllBytes();
                heard += codes.length;
                for (byte code : codes) {
                    news.add(ControlMessage.of(code));
                }
            } catch (IOException none) {
                // mpirun has not summoned yet, or has cleaned up.
            }
        }
        if (news.contains(ControlMessage.DISMISS)) {
            finished = true;
        }
        return news;
    }

    private void answer() {
        Examination examination = new Examination(session, communicators, initThread, closings);
        RankState state = run(examination);
        session.context().wireUp().report(state);
        if (stalls != null) {
            stalls.answered(state.standstill() != null, examination.foundOnlyTests());
        }
    }

    private RankState run(Examination examination) {
        synchronized (examining) {
            return examination.run();
        }
    }

    private void noticeRecorder() {
        if (awaitsRecorder && FlightRecorder.isInitialized()) {
            awaitsRecorder = false;
            session.engine().enter();
            try {
                session.engine()
                        .observeCalls(new FlightEvents(session.context().self().rank()));
            } finally {
                session.engine().exit();
            }
        }
    }

    /** A scheduler signals the ranks along with mpirun, which then cannot ask them any more. */
    private final class Farewell extends Thread {
        Farewell() {
            super("verbena-farewell");
        }

        @Override
        public void run() {
            if (finished || !Session.isSignalled()) {
                return;
            }
            readSummonses();
            if (finished) {
                return;
            }
            finished = true;
            RankState state = Inspector.this.run(new Examination(session, communicators, initThread, closings));
            try {
                if (!session.context().wireUp().report(new TerminationReport(state))) {
                    StringBuilder text = new StringBuilder(
                            Log.origin() + " rank " + session.context().self().rank() + " was ended by a signal:");
                    state.lines().forEach(line -> text.append("\n  ").append(line.plain()));
                    System.err.println(text);
                }
            } catch (VerbenaException launcherGone) {
                // Nobody is left to tell.
            }
        }
    }
}
