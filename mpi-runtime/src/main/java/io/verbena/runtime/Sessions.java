package io.verbena.runtime;

import io.verbena.runtime.comm.Communicators;
import io.verbena.runtime.comm.GroupConstructor;
import io.verbena.runtime.comm.ProcessSets;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

/**
 * What the sessions of one process share. A launcher lets a process join its job only once, and another session may
 * always follow, so opening and closing one is local and the process leaves the job when it exits.
 */
public final class Sessions {
    final MpiRuntime runtime;
    final ProcessSets sets;
    final GroupConstructor constructor;
    final AtomicInteger open = new AtomicInteger();

    Sessions(MpiRuntime runtime, Communicators communicators) {
        this.runtime = runtime;
        sets = new ProcessSets(runtime.instance.context());
        constructor = new GroupConstructor(communicators);
    }

    public SessionHandle open(Map<String, String> hints) {
        SessionHandle session = new SessionHandle(this, hints);
        open.incrementAndGet();
        return session;
    }

    /**
     * Has the process leave the job when it exits. If it still has anything open then, it fails as one that lacks Finalize.
     *
     * @param leave finishes the runtime
     */
    public void leaveAtExit(Runnable leave, BooleanSupplier isWorldOpen) {
        runtime.instance.finalizeAtExit(leave, () -> {
            if (open.get() > 0) {
                runtime.instance
                        .context()
                        .warn("A rank exits with a session open, which counts as a missing Finalize.\n"
                                + "  Fix:   Close every Session, as try-with-resources does.");
            }
            return open.get() > 0 || isWorldOpen.getAsBoolean();
        });
    }
}
