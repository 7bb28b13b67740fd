package io.verbena.spi.ucx;

import io.verbena.mca.VerbenaException;
import io.verbena.platform.linux.Libc;
import io.verbena.platform.linux.NativeLibrary;
import io.verbena.platform.memory.NativeCall;
import io.verbena.spi.job.ProcessContext;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Catches UCX's warnings and errors while it opens, closes or tries what may fail. A UCX that is passed over must print nothing, and one that
 * fails to open says why only in its log.
 */
@SuppressWarnings("exports") // Only our own components see this package.
public final class UcxLogHandler implements AutoCloseable {
    public static final int LEVEL_ERROR = 1;
    public static final int STOP = 0;
    public static final int CONTINUE = 1;

    private static final int LEVEL_WARN = 2;
    private static final int LINE_BYTES = 1024;

    /** So many failures of a pool in one call mean a loop inside UCX, which nothing can end but the end of the job. */
    private static final int MOST_POOL_FAILURES = 500;

    private final NativeLibrary ucx;
    private final ProcessContext process;
    private final String fixIfStuck;
    private final List<String> lines = new CopyOnWriteArrayList<>();
    private final long callback = callbackOf(MethodHandles.lookup(), this);
    private int poolFailures;

    /** Takes a library that is libucs, or needs it. */
    public UcxLogHandler(NativeLibrary ucx, ProcessContext process, String fixIfStuck) {
        this.ucx = ucx;
        this.process = process;
        this.fixIfStuck = fixIfStuck;
    }

    /** A {@code ucs_log_func_t} that runs an object's method like {@link #onLog}. */
    public static long callbackOf(MethodHandles.Lookup lookup, Object receiver) {
        Class<?> word = long.class;
        return NativeCall.callback(
                lookup, receiver, "onLog", int.class, word, int.class, word, int.class, word, word, word);
    }

    /** The text of a line. It uses up the arguments, so no later handler may run. */
    public static String textOf(long format, long arguments) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment text = arena.allocate(LINE_BYTES);
            Libc.vsnprintf(text, format, arguments);
            return text.getString(0);
        }
    }

    /** Forgets the earlier lines, and catches new ones until {@link #close}. */
    public UcxLogHandler listen() {
        lines.clear();
        poolFailures = 0;
        ucx.call("ucs_log_push_handler", callback);
        return this;
    }

    public List<String> lines() {
        return lines;
    }

    /** A {@code ucs_log_func_t}. On x86-64 and AArch64 alike, a {@code va_list} is passed by address. */
    int onLog(long file, int line, long function, int level, long component, long format, long arguments) {
        if (level != LEVEL_ERROR && level != LEVEL_WARN) {
            return CONTINUE;
        }
        String text = textOf(format, arguments);
        // jucx asks for the version that it was built with; the calls that we make are all in 1.13.
        if (!text.contains("version is incompatible")) {
            lines.add(text);
        }
        if (text.startsWith("Failed to allocate memory pool") && ++poolFailures == MOST_POOL_FAILURES) {
            throw process.fail(new VerbenaException(
                    "UCX cannot start, and tries again without end: " + lines.getFirst() + ".", fixIfStuck));
        }
        return STOP;
    }

    @Override
    public void close() {
        ucx.call("ucs_log_pop_handler");
    }
}
