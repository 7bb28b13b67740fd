package io.verbena.pml.ob1;

import io.verbena.platform.jit.Hot;
import io.verbena.spi.progress.Poller;
import java.util.ArrayDeque;

/** Holds what the BTLs have had no room for, and offers it again at every poll. */
final class Outbox implements Poller {
    /** A sender that never waits must still poll now and then, or it would not hear that it is held back. */
    private static final long BYTES_BETWEEN_POLLS = 4 << 20;

    final Ledger<SendOperation> offered = new Ledger<>();
    final Pool<SendOperation> idleSends = new Pool<>();
    final Pool<Range> idleRanges = new Pool<>();
    /** Scratch for a fragment that is offered at once and not kept. */
    final Control scratch = new Control();

    private final Pool<Control> idleControls = new Pool<>();
    private final ArrayDeque<Route> backlog = new ArrayDeque<>();
    private final ArrayDeque<SendOperation> doneAtNextPoll = new ArrayDeque<>();
    private long unpolledBytes;
    private boolean hasWork;
    private int work;

    /** Counts an eager send; true if the caller has sent so much that it should wait for a poll. */
    boolean isPollDue(long bytes) {
        unpolledBytes += bytes + Message.OVERHEAD;
        return unpolledBytes > BYTES_BETWEEN_POLLS;
    }

    void finishAtNextPoll(SendOperation send) {
        unpolledBytes = 0;
        doneAtNextPoll.add(send);
        hasWork = true;
    }

    Control newControl() {
        Control control = idleControls.take();
        return control == null ? new Control() : control;
    }

    void send(Route route, Control control) {
        if (control.offer(route)) {
            idleControls.give(control);
        } else {
            route.waitingControls.add(control);
            addToBacklog(route);
        }
    }

    void queue(Route route, SendOperation send) {
        route.waitingSends.add(send);
        addToBacklog(route);
    }

    /** Starts a range, behind those that wait. */
    void start(Route route, Range range) {
        if (route.waitingRanges.isEmpty() && range.advance()) {
            range.finishIfSent();
        } else {
            route.waitingRanges.add(range);
            addToBacklog(route);
        }
    }

    /** Notes progress on a range that is not finished. */
    void noteWork() {
        work++;
    }

    boolean isEmpty() {
        return backlog.isEmpty();
    }

    private void addToBacklog(Route route) {
        hasWork = true;
        if (!route.backlogged) {
            route.backlogged = true;
            backlog.add(route);
        }
    }

    @Override
    @Hot
    public int poll() {
        unpolledBytes = 0;
        return hasWork ? drain() : 0;
    }

    private int drain() {
        work = doneAtNextPoll.size();
        for (int left = work; left > 0; left--) {
            doneAtNextPoll.remove().finish();
        }
        for (int left = backlog.size(); left > 0; left--) {
            Route route = backlog.remove();
            route.backlogged = false;
            drain(route);
        }
        hasWork = !backlog.isEmpty() || !doneAtNextPoll.isEmpty();
        return work;
    }

    // Each item leaves its queue before it finishes, since finishing runs a listener that may send.
    private void drain(Route route) {
        for (int left = route.waitingControls.size();
                left > 0 && route.waitingControls.element().offer(route);
                left--) {
            idleControls.give(route.waitingControls.remove());
            work++;
        }
        for (int left = route.waitingSends.size();
                left > 0 && route.waitingSends.element().offer();
                left--) {
            route.waitingSends.remove().finishIfEager();
            work++;
        }
        for (int left = route.waitingRanges.size();
                left > 0 && route.waitingRanges.element().advance();
                left--) {
            route.waitingRanges.remove().finishIfSent();
            work++;
        }
        if (!route.waitingControls.isEmpty() || !route.waitingSends.isEmpty() || !route.waitingRanges.isEmpty()) {
            addToBacklog(route);
        }
    }
}
