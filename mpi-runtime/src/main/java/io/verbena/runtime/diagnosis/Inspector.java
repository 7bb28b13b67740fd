package io.verbena.runtime.diagnosis;

import io.verbena.mca.VerbenaException;
import io.verbena.runtime.comm.Communicators;
import io.verbena.runtime.session.Session;
import io.verbena.spi.report.RankState;
import io.verbena.spi.report.Report;
import java.io.File;
import java.util.concurrent.locks.LockSupport;
import jdk.jfr.FlightRecorder;
import org.jspecify.annotations.Nullable;

/** A thread that answers mpirun's inquiries whatever the application is doing, and notices a flight recording. */
public final class Inspector extends Thread {
    private static final long LOOK_EVERY_NANOS = 250_000_000;

    private final Session session;
    private final Communicators communicators;
    private final Thread initThread = Thread.currentThread();
    private final @Nullable File inquiries;
    private long answered;
    private boolean awaitsRecorder = ModuleLayer.boot().findModule("jdk.jfr").isPresent();
    private volatile boolean finished;

    /** Call on the thread that calls Init. */
    public Inspector(Session session, Communicators communicators) {
        super("verbena-inspector");
        setDaemon(true);
        this.session = session;
        this.communicators = communicators;
        String file = System.getenv(Report.INQUIRY_FILE);
        inquiries = file == null ? null : new File(file);
        noticeRecorder();
    }

    /** Call when the session has ended. */
    public void finish() {
        finished = true;
    }

    @Override
    public void run() {
        for (LockSupport.parkNanos(LOOK_EVERY_NANOS); !finished; LockSupport.parkNanos(LOOK_EVERY_NANOS)) {
            noticeRecorder();
            long asked = inquiries == null ? 0 : inquiries.length();
            if (asked > answered) {
                answered = asked;
                answer();
            }
        }
    }

    private void answer() {
        RankState state = new Examination(session, communicators, initThread).run();
        try {
            session.context().wireUp().report(state);
        } catch (VerbenaException finalizedMeanwhile) {
            finished = true;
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
}
