package io.verbena.runtime.session;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.jspecify.annotations.Nullable;

/** Between Init and Finalize, ends the job when a thread dies of an exception: other ranks may be waiting for it. */
final class UncaughtExceptions implements Thread.UncaughtExceptionHandler {
    private final Session session;
    private final Thread initThread = Thread.currentThread();
    private final Thread.@Nullable UncaughtExceptionHandler applications = Thread.getDefaultUncaughtExceptionHandler();

    UncaughtExceptions(Session session) {
        this.session = session;
    }

    void install() {
        Thread.setDefaultUncaughtExceptionHandler(this);
    }

    void remove() {
        if (equals(Thread.getDefaultUncaughtExceptionHandler())) {
            Thread.setDefaultUncaughtExceptionHandler(applications);
        }
    }

    /** An application that had a handler of its own keeps the say over every thread but the one that called Init. */
    @Override
    public void uncaughtException(Thread thread, Throwable thrown) {
        if (applications != null) {
            applications.uncaughtException(thread, thrown);
            if (!thread.equals(initThread)) {
                return;
            }
        }
        // Stands if there is no memory left to say more.
        String message = "uncaught exception";
        try {
            StringWriter trace = new StringWriter();
            thrown.printStackTrace(new PrintWriter(trace));
            message = "uncaught exception in thread \"" + thread.getName() + "\": "
                    + trace.toString().stripTrailing();
        } finally {
            session.context().wireUp().abort(1, message);
        }
    }
}
