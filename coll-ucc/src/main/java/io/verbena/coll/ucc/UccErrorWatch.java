package io.verbena.coll.ucc;

import io.verbena.mca.VerbenaException;
import io.verbena.platform.linux.NativeLibrary;
import io.verbena.platform.memory.NativeCall;
import io.verbena.platform.memory.RawMemory;
import io.verbena.spi.job.ProcessContext;
import io.verbena.spi.ucx.UcxLogHandler;
import java.lang.invoke.MethodHandles;
import java.util.NoSuchElementException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Ends the job when UCC logs an error while it moves data. The status of a request is not enough: UCC 1.8 goes on after a
 * message has failed, passes on what it has, and may then call the reduction a success.
 */
final class UccErrorWatch {
    private final NativeLibrary ucc;
    private final ProcessContext process;
    private final String log;

    /** The thread that is moving data, if one is. */
    private @Nullable Thread mover;

    /** Thrown inside the callback, it would stop the JVM. */
    private @Nullable Error thrown;

    UccErrorWatch(NativeLibrary ucc, ProcessContext process) {
        this.ucc = ucc;
        this.process = process;
        log = logOf(ucc);
        ucc.call(log + "_push_handler", UcxLogHandler.callbackOf(MethodHandles.lookup(), this));
    }

    /** Older releases log through UCX, and newer ones through a copy of its functions. */
    private static String logOf(NativeLibrary ucc) {
        try {
            ucc.address("ucc_log_push_handler");
            return "ucc_log";
        } catch (NoSuchElementException older) {
            return "ucs_log";
        }
    }

    /** Calls a function of UCC that moves data, and returns its status. */
    int call(long function, long argument) {
        mover = Thread.currentThread();
        int status = (int) NativeCall.call(function, argument, 0, 0, 0, 0, 0);
        mover = null;
        if (thrown != null) {
            throw thrown;
        }
        return status;
    }

    /** Ends the job from within UCC, which thus sends nothing more. UCX's own errors may be ones that it recovers from. */
    int onLog(long file, int line, long function, int level, long component, long format, long arguments) {
        try {
            if (level != UcxLogHandler.LEVEL_ERROR
                    || !Thread.currentThread().equals(mover)
                    || RawMemory.ALL
                            .getString(component + UccAbi.UCS_LOG_COMPONENT_CONFIG__NAME)
                            .equals("UCX")) {
                return UcxLogHandler.CONTINUE;
            }
            String text = UcxLogHandler.textOf(format, arguments);
            awaitLaunchersVerdict();
            thrown = process.fail(new VerbenaException("a collective has failed in UCC: " + text + ".", UccTeam.FIX));
        } catch (Error e) {
            thrown = e;
        }
        return UcxLogHandler.STOP;
    }

    /** If a rank has died, the launcher is about to end the job, and its report is the one to show. */
    private void awaitLaunchersVerdict() {
        long end = System.nanoTime()
                + TimeUnit.MILLISECONDS.toNanos(process.settings().get(ProcessContext.PEER_LOSS_GRACE));
        while (end - System.nanoTime() > 0) {
            LockSupport.parkNanos(end - System.nanoTime());
        }
    }

    void close() {
        ucc.call(log + "_pop_handler");
    }
}
