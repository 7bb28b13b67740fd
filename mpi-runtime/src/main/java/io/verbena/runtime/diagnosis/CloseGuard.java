package io.verbena.runtime.diagnosis;

import io.verbena.runtime.instance.Instance;
import io.verbena.runtime.progress.CallSite;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the collective calls that end something (Finalize, and closing a window or a file) from hiding an exception. One
 * rank's exception makes such a call on its way out, while the other ranks are elsewhere.
 *
 * <p>A call that lasts is given up if the exception is going to end the job anyway, or if the job is deadlocked. It
 * returns quietly, since to throw from a {@code finally} block would replace the exception. The job then ends, by the
 * exception or else a moment later.
 *
 * <pre>{@code
 * if (closeGuard.begin()) {
 *     try { ... } catch (Closings.GivenUp e) { ... } finally { closeGuard.end(); }
 * }
 * }</pre>
 */
public final class CloseGuard implements Runnable {
    /** Ranks that all throw at about the same time get through their calls in order. */
    private static final int LOOKS_BEFORE_READING = 2;

    private static final int LOOKS_OF_GRACE = 8;

    private final Instance instance;
    private final Map<Thread, Call> calls = new ConcurrentHashMap<>();
    private volatile boolean released;

    /** Set once a call has been given up: what to end the job with if the exception does not. */
    private volatile @Nullable String abortMessage;

    private volatile int status = 1;
    private int looksSinceGivingUp;

    /** Leaves a call that has been given up. */
    public static final class GivenUp extends Error {
        private static final long serialVersionUID = 1L;
    }

    private static final class Call {
        int depth;
        volatile int looks;
        volatile @Nullable Unwinding unwinding;
    }

    CloseGuard(Instance instance) {
        this.instance = instance;
    }

    /** Returns false if the call is not to be made, as an earlier one has been given up. */
    public boolean begin() {
        if (abortMessage != null) {
            return false;
        }
        Call call = calls.get(Thread.currentThread());
        if (call == null) {
            call = new Call();
            calls.put(Thread.currentThread(), call);
        }
        call.depth++;
        return true;
    }

    public void end() {
        Call call = calls.get(Thread.currentThread());
        if (call != null && --call.depth == 0) {
            calls.remove(Thread.currentThread());
        }
    }

    /** Call before a fatal error ends the job. If it is only an exception's consequence, this throws {@link GivenUp}. */
    public void yieldToException(int status, String message) {
        if (calls.containsKey(Thread.currentThread()) && Unwinding.here() != Unwinding.NONE) {
            this.status = status;
            abortMessage = message;
            throw new GivenUp();
        }
    }

    /** Whether a call that has lasted is holding up an exception. */
    boolean holdException() {
        for (Call call : calls.values()) {
            if (call.unwinding != null && call.unwinding != Unwinding.NONE) {
                return true;
            }
        }
        return false;
    }

    /** Gives up every call that holds up an exception. */
    void release() {
        released = true;
    }

    /** The watchdog's turn. Calls are read and given up only if it {@code intervenes}. */
    void look(boolean intervenes) {
        boolean lasting = false;
        if (!calls.isEmpty()) {
            for (Call call : calls.values()) {
                int looks = call.looks;
                call.looks = looks + 1;
                lasting |= looks >= LOOKS_BEFORE_READING;
            }
        }
        instance.engine().beforeSleep(lasting && intervenes ? this : null);
        String message = abortMessage;
        if (message != null && ++looksSinceGivingUp > LOOKS_OF_GRACE) {
            throw instance.abort(status, message);
        }
    }

    /** Runs in a thread that is about to sleep in a wait, since only a thread itself can learn its frames' positions. */
    @Override
    public void run() {
        Call call = calls.get(Thread.currentThread());
        if (call == null || call.looks <= LOOKS_BEFORE_READING) {
            return;
        }
        if (call.unwinding == null) {
            Unwinding found = Unwinding.here();
            call.unwinding =
                    found == Unwinding.FATAL && !instance.endsWithCurrentThread() ? Unwinding.CATCHABLE : found;
        }
        if (call.unwinding == Unwinding.FATAL || (released && call.unwinding == Unwinding.CATCHABLE)) {
            if (abortMessage == null) {
                abortMessage = "an exception led to " + CallSite.here() + ", which the other ranks did not call.\n"
                        + "  Fix:   Mend the exception's cause. Where one rank alone may throw, catch it inside the block.";
            }
            throw new GivenUp();
        }
    }
}
