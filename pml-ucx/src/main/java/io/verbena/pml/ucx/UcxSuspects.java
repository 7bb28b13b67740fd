package io.verbena.pml.ucx;

import io.verbena.spi.job.ProcessContext;
import io.verbena.spi.progress.Poller;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;

/**
 * The wildcard receives that had matched some message when a peer was lost. UCX never ends one whose sender died between
 * two fragments, and names the sender only at the end. So they fail once UCX has moved nothing at all for a while.
 */
final class UcxSuspects implements Poller {
    private record Suspect(UcxRequest receive, int use) {
        boolean hasEnded() {
            return receive.uses() != use || receive.isDone();
        }
    }

    private final ProcessContext process;
    private final IntSupplier events;
    private final long patienceNanos;
    private final List<Suspect> suspects = new ArrayList<>();
    private int lastEvents;
    private long quietSince;

    /** The count of events changes whenever UCX does something. */
    UcxSuspects(ProcessContext process, IntSupplier events) {
        this.process = process;
        this.events = events;
        patienceNanos = process.settings().get(UcxParams.WILDCARD_PATIENCE) * 1_000_000L;
    }

    void add(UcxRequest receive) {
        if (suspects.isEmpty()) {
            process.progress().add(this);
        }
        suspects.add(new Suspect(receive, receive.uses()));
        quietSince = System.nanoTime();
    }

    @Override
    public int poll() {
        if (suspects.isEmpty()) {
            return 0;
        }
        if (events.getAsInt() != lastEvents) {
            lastEvents = events.getAsInt();
            quietSince = System.nanoTime();
        }
        suspects.removeIf(Suspect::hasEnded);
        List<Suspect> overdue = System.nanoTime() - quietSince > patienceNanos ? List.copyOf(suspects) : List.of();
        suspects.removeAll(overdue);
        if (suspects.isEmpty()) {
            process.progress().remove(this);
        }
        for (Suspect suspect : overdue) {
            if (!suspect.hasEnded()) {
                suspect.receive.orphan();
            }
        }
        return overdue.size();
    }
}
