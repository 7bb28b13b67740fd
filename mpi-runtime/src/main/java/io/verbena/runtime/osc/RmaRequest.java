package io.verbena.runtime.osc;

import io.verbena.spi.pml.Pml;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;

/** The pieces of one call that somebody will wait for. It is done when the last of them is complete at the origin. */
final class RmaRequest extends Operation {
    /** One more than the pieces, until the call has started them all. */
    private int unfinished = 1;

    void begin() {
        unfinished++;
    }

    void end() {
        if (--unfinished == 0) {
            setStatus(Pml.ANY, Pml.ANY, 0);
            complete(Outcome.OK);
        }
    }
}
