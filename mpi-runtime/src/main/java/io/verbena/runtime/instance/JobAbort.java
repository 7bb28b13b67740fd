package io.verbena.runtime.instance;

import io.verbena.platform.wireup.WireUp;
import java.util.function.IntConsumer;

/** Ends the job: the launcher stops the other ranks, and the runtime's owner this one. */
record JobAbort(WireUp wireUp, IntConsumer exit) {
    /** Write {@code throw abort.run(...)}, since the owner may let this process live on. */
    Error run(int status, String message) {
        return run(status, message, false);
    }

    /** With {@code alone}, a fault-tolerant job goes on without this rank. */
    Error run(int status, String message, boolean alone) {
        try {
            System.out.flush();
            System.err.flush();
            if (alone) {
                wireUp.abortAlone(status, message);
            } else {
                wireUp.abort(status, message);
            }
        } finally {
            exit.accept(status);
        }
        return new Error("the job has been aborted: " + message);
    }
}
