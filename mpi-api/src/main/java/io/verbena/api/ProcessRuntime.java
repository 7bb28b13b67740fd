package io.verbena.api;

import io.verbena.platform.jit.Hot;
import io.verbena.runtime.MpiRuntime;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** The runtime that {@code MPI.Init} or the first session makes for this process. As the outermost layer, it ends the JVM with the job. */
@Hot
public final class ProcessRuntime implements IntConsumer {
    /** Null outside the job. Not volatile: a thread that calls MPI has been told that the process has joined. */
    private static @Nullable MpiRuntime current;

    private static volatile boolean started;

    /** With the heap full, not even the first use of a class succeeds. */
    private final Runtime jvm = Runtime.getRuntime();

    private ProcessRuntime() {}

    /** Joins the job. Call once. */
    public static MpiRuntime start() {
        MpiRuntime runtime = MpiRuntime.ofProcess(new ProcessRuntime());
        current = runtime;
        started = true;
        return runtime;
    }

    /** Null before the process has joined its job, and after it has left. */
    public static @Nullable MpiRuntime current() {
        return current;
    }

    /** Stays true once the process has left. */
    public static boolean wasStarted() {
        return started;
    }

    /** Call once the runtime has finished. */
    public static void forget() {
        current = null;
    }

    @Override
    public void accept(int status) {
        jvm.halt(status);
    }
}
