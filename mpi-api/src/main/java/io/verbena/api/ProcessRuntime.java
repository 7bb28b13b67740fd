package io.verbena.api;

import io.verbena.platform.jit.Hot;
import io.verbena.runtime.MpiRuntime;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** The runtime that {@code MPI.Init} makes and keeps for this process. As the outermost layer, it ends the JVM with the job. */
@Hot
public final class ProcessRuntime implements IntConsumer {
    /** Null before Init and after Finalize. Not volatile: a thread that calls MPI has been told that Init is over. */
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

    /** Null before Init and after Finalize. */
    public static @Nullable MpiRuntime current() {
        return current;
    }

    /** Stays true after Finalize. */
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
