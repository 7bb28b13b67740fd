package io.verbena.pml.ucx;

import io.verbena.platform.linux.Libc;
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
final class UcxLogHandler implements AutoCloseable {
    private static final int LEVEL_ERROR = 1;
    private static final int LEVEL_WARN = 2;
    private static final int STOP = 0;
    private static final int CONTINUE = 1;
    private static final int LINE_BYTES = 1024;

    /** So many failures of a pool in one call mean a loop inside UCX, which nothing can end but the end of the job. */
    private static final int MOST_POOL_FAILURES = 500;

    private final ProcessContext process;
    private final List<String> lines = new CopyOnWriteArrayList<>();
    private final long callback = NativeCall.callback(
            MethodHandles.lookup(),
            this,
            "onLog",
            int.class,
            long.class,
            int.class,
            long.class,
            int.class,
            long.class,
            long.class,
            long.class);

    private int poolFailures;

    UcxLogHandler(ProcessContext process) {
        this.process = process;
    }

    /** Forgets the earlier lines, and catches new ones until {@link #close}. */
    UcxLogHandler listen() {
        lines.clear();
        poolFailures = 0;
        UcxLibrary.symbols().call("ucs_log_push_handler", callback);
        return this;
    }

    List<String> lines() {
        return lines;
    }

    /** A {@code ucs_log_func_t}. On x86-64 and AArch64 alike, a {@code va_list} is passed by address. */
    int onLog(long file, int line, long function, int level, long component, long format, long arguments) {
        if (level != LEVEL_ERROR && level != LEVEL_WARN) {
            return CONTINUE;
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment text = arena.allocate(LINE_BYTES);
            Libc.vsnprintf(text, format, arguments);
            // jucx asks for the version that it was built with; the calls that we make are all in 1.13.
            if (!text.getString(0).contains("version is incompatible")) {
                lines.add(text.getString(0));
            }
            if (text.getString(0).startsWith("Failed to allocate memory pool")
                    && ++poolFailures == MOST_POOL_FAILURES) {
                throw process.fail(UcxMemlock.stuck(lines.getFirst()));
            }
        }
        return STOP;
    }

    @Override
    public void close() {
        UcxLibrary.symbols().call("ucs_log_pop_handler");
    }
}
