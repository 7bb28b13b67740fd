package io.verbena.runtime.instance;

import io.verbena.platform.wireup.WireUp;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Between Init and Finalize, ends the job when a thread dies of an exception: other ranks may be waiting for it. */
final class UncaughtExceptions implements Thread.UncaughtExceptionHandler {
    private static final int RESERVE_BYTES = 1 << 20;

    private final WireUp wireUp;
    private final IntConsumer exit;
    private final Thread initThread = Thread.currentThread();
    private final Thread.@Nullable UncaughtExceptionHandler applications = Thread.getDefaultUncaughtExceptionHandler();

    // With the heap full, not even the first use of a class or of a string literal succeeds.

    private final Class<?> outOfMemory = OutOfMemoryError.class;
    private final String[] words = {"Thread \"", "\" has died of java.lang.OutOfMemoryError: "};
    private final byte[] line = new byte[256];

    @SuppressWarnings("UnusedVariable") // It is there to be dropped.
    private volatile byte @Nullable [] reserve;

    UncaughtExceptions(JobAbort abort) {
        wireUp = abort.wireUp();
        exit = abort.exit();
    }

    void install() {
        Thread.setDefaultUncaughtExceptionHandler(this);
        try {
            // Every exit loads it, and halting must not be what needs memory.
            Class.forName("java.lang.Shutdown");
        } catch (ClassNotFoundException otherJdk) {
            // Then the reserve has to do.
        }
    }

    void remove() {
        if (equals(Thread.getDefaultUncaughtExceptionHandler())) {
            Thread.setDefaultUncaughtExceptionHandler(applications);
        }
    }

    void reserveMemory() {
        reserve = new byte[(int) Math.min(RESERVE_BYTES, Runtime.getRuntime().maxMemory() / 64)];
    }

    boolean endsJob(Thread thread) {
        return equals(Thread.getDefaultUncaughtExceptionHandler())
                && thread.getUncaughtExceptionHandler() instanceof ThreadGroup
                && (applications == null || thread.equals(initThread));
    }

    /** An application that had a handler of its own keeps the say over every thread but the one that called Init. */
    @Override
    public void uncaughtException(Thread thread, Throwable thrown) {
        if (applications != null && !thread.equals(initThread)) {
            applications.uncaughtException(thread, thrown);
            return;
        }
        try {
            reserve = null;
            if (outOfMemory.isInstance(thrown)) {
                sayWithoutMemory(thread, thrown);
            }
            if (applications != null) {
                applications.uncaughtException(thread, thrown);
            }
        } finally {
            endJob(thread, thrown);
        }
    }

    private void endJob(Thread thread, Throwable thrown) {
        try {
            // Stands if there is no memory left to say more.
            String message = "uncaught exception";
            try {
                StringWriter trace = new StringWriter();
                thrown.printStackTrace(new PrintWriter(trace));
                message = "uncaught exception in thread \"" + thread.getName() + "\": "
                        + trace.toString().stripTrailing();
            } finally {
                wireUp.abortAlone(1, message);
            }
        } finally {
            exit.accept(1);
        }
    }

    private synchronized void sayWithoutMemory(Thread thread, Throwable thrown) {
        int length = append(0, words[0]);
        length = append(length, thread.getName());
        length = append(length, words[1]);
        length = append(length, thrown.getMessage());
        line[length] = '\n';
        System.err.write(line, 0, length + 1);
        System.err.flush();
    }

    private int append(int start, @Nullable String text) {
        int end = start;
        for (int i = 0; text != null && i < text.length() && end < line.length - 1; i++) {
            line[end++] = (byte) (text.charAt(i) < 128 ? text.charAt(i) : '?');
        }
        return end;
    }
}
