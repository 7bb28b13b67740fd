package io.verbena.runtime.session;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Between Init and Finalize, ends the job when a thread dies of an exception: other ranks may be waiting for it. */
final class UncaughtExceptions implements Thread.UncaughtExceptionHandler {
    private static final int RESERVE_BYTES = 1 << 20;
    private static final int LONGEST_NAME = 100;
    private static final String HEAP_IS_FULL =
            "java.lang.OutOfMemoryError: the heap is full; give the JVM more with -Xmx. Uncaught in thread \"";

    private final Session session;
    private final Runtime runtime = Runtime.getRuntime();
    private final byte[] heapIsFull = Arrays.copyOf(
            HEAP_IS_FULL.getBytes(StandardCharsets.ISO_8859_1), HEAP_IS_FULL.length() + LONGEST_NAME + 2);
    private final Thread initThread = Thread.currentThread();
    private final Thread.@Nullable UncaughtExceptionHandler applications = Thread.getDefaultUncaughtExceptionHandler();

    @SuppressWarnings("UnusedVariable") // It is there to be dropped.
    private volatile byte @Nullable [] reserve;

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

    void reserveMemory() {
        reserve = new byte[(int) Math.min(RESERVE_BYTES, Runtime.getRuntime().maxMemory() / 64)];
    }

    /** An application that had a handler of its own keeps the say over every thread but the one that called Init. */
    boolean endsJob(Thread thread) {
        return equals(Thread.getDefaultUncaughtExceptionHandler())
                && thread.getUncaughtExceptionHandler() instanceof ThreadGroup
                && (applications == null || thread.equals(initThread));
    }

    @Override
    public void uncaughtException(Thread thread, Throwable thrown) {
        if (applications != null && !thread.equals(initThread)) {
            applications.uncaughtException(thread, thrown);
            return;
        }
        reserve = null;
        try {
            if (applications != null) {
                applications.uncaughtException(thread, thrown);
            }
        } finally {
            endJob(thread, thrown);
        }
    }

    private void endJob(Thread thread, Throwable thrown) {
        try {
            StringWriter trace = new StringWriter();
            thrown.printStackTrace(new PrintWriter(trace));
            session.context()
                    .wireUp()
                    .abort(1, "uncaught exception in thread \"" + thread.getName() + "\": "
                            + trace.toString().stripTrailing());
        } catch (OutOfMemoryError stillFull) {
            sayHeapIsFull(thread.getName());
        } finally {
            try {
                session.context().wireUp().abort(1, "uncaught exception");
            } finally {
                runtime.halt(1);
            }
        }
    }

    /** Allocates nothing. */
    private void sayHeapIsFull(String thread) {
        int length = heapIsFull.length - LONGEST_NAME - 2;
        for (int i = 0; i < thread.length() && i < LONGEST_NAME; i++) {
            heapIsFull[length++] = (byte) (thread.charAt(i) < 128 ? thread.charAt(i) : '?');
        }
        heapIsFull[length++] = '"';
        heapIsFull[length++] = '\n';
        System.err.write(heapIsFull, 0, length);
        System.err.flush();
    }
}
