package io.verbena.runtime.coll.offload;

import io.verbena.runtime.coll.schedule.CollGroup;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.pml.Envelope;
import io.verbena.spi.pml.Pml;
import io.verbena.spi.progress.Operation;
import java.util.ArrayList;
import java.util.List;

/**
 * Keeps a rank whose contribution is lost from giving the others a wrong result, at no cost to a call that goes well.
 *
 * <p>The library cannot carry poison. So that rank first sends a synchronous, empty message to each rank whose result
 * depends on it, and joins in only once all have been received. Those ranks cannot finish without it, and look for such
 * messages while they wait.
 */
final class FailureNotices {
    private final Pml pml;
    private final Payload nothing = new Payload();
    private final List<Operation> sends = new ArrayList<>();

    FailureNotices(Pml pml) {
        this.pml = pml;
    }

    void send(CollGroup group, int to, int tag) {
        sends.add(pml.send(group.peer(to), group.context(to), group.rank(), tag, nothing, true));
    }

    boolean areDelivered() {
        while (!sends.isEmpty() && sends.getLast().isDone()) {
            sends.removeLast().release();
        }
        return sends.isEmpty();
    }

    /** Takes in the notices that have come, and returns whether there were any. */
    boolean receive(CollGroup group, int tag) {
        boolean any = false;
        for (Envelope notice; (notice = pml.claim(group.context(group.rank()), Pml.ANY, tag)) != null; any = true) {
            pml.receiveClaimed(notice, nothing).release();
        }
        return any;
    }

    /** Waits for them no longer. */
    void abandon() {
        while (!sends.isEmpty()) {
            Operation send = sends.removeLast();
            if (!send.isDone()) {
                send.cancel();
            }
            send.release();
        }
    }
}
