package io.verbena.pml.ob1;

import io.verbena.platform.jit.Hot;
import io.verbena.spi.progress.Outcome;
import io.verbena.spi.progress.Poller;
import java.util.ArrayDeque;
import java.util.List;

/** The sending side. Queues what the BTLs have had no room for, and retries it at every poll. */
final class Ob1Sender implements Poller {
    /** A sender that never waits must still poll now and then, or it would not hear that it is throttled. */
    private static final long BYTES_BETWEEN_POLLS = 4 << 20;

    final RequestIds<Ob1SendRequest> rendezvousIds = new RequestIds<>();
    final Ob1FreeList<Ob1SendRequest> freeSends = new Ob1FreeList<>();
    final Ob1FreeList<SendRange> freeRanges = new Ob1FreeList<>();
    /** Scratch for a fragment that is sent at once and not kept. */
    final ControlFragment scratch = new ControlFragment();

    private final Ob1FreeList<ControlFragment> freeControls = new Ob1FreeList<>();
    private final ArrayDeque<Ob1Proc> backlog = new ArrayDeque<>();
    private final ArrayDeque<Ob1SendRequest> doneAtNextPoll = new ArrayDeque<>();
    private long unpolledBytes;
    private boolean hasWork;
    private int work;

    /** Counts an eager send; true if the caller has sent so much that it should wait for a poll. */
    boolean isPollDue(long bytes) {
        unpolledBytes += bytes + RecvFragment.OVERHEAD;
        return unpolledBytes > BYTES_BETWEEN_POLLS;
    }

    void finishAtNextPoll(Ob1SendRequest send) {
        unpolledBytes = 0;
        doneAtNextPoll.add(send);
        hasWork = true;
    }

    ControlFragment newControl() {
        ControlFragment control = freeControls.take();
        return control == null ? new ControlFragment() : control;
    }

    void send(Ob1Proc proc, ControlFragment control) {
        if (proc.failed || control.trySend(proc)) {
            freeControls.give(control);
        } else {
            proc.pendingControls.add(control);
            addToBacklog(proc);
        }
    }

    void queue(Ob1Proc proc, Ob1SendRequest send) {
        if (proc.failed) {
            send.end(Outcome.PROC_FAILED);
            return;
        }
        proc.pendingSends.add(send);
        addToBacklog(proc);
    }

    /** Starts a range, behind those that wait. */
    void start(Ob1Proc proc, SendRange range) {
        if (proc.pendingRanges.isEmpty() && range.advance()) {
            range.finishIfSent();
        } else {
            proc.pendingRanges.add(range);
            addToBacklog(proc);
        }
    }

    /** Notes progress on a range that is not finished. */
    void noteWork() {
        work++;
    }

    /** Ends every send to a peer that has been lost, and drops what is owed to it. */
    void fail(Ob1Proc proc) {
        proc.pendingControls.clear();
        proc.pendingRanges.forEach(SendRange::unregister);
        proc.pendingRanges.clear();
        List<Ob1SendRequest> open = rendezvousIds.all();
        while (!proc.pendingSends.isEmpty()) {
            proc.pendingSends.remove().end(Outcome.PROC_FAILED);
        }
        for (Ob1SendRequest send : open) {
            if (send.proc().failed) {
                send.endRendezvous(Outcome.PROC_FAILED);
            }
        }
    }

    boolean isEmpty() {
        return backlog.isEmpty();
    }

    private void addToBacklog(Ob1Proc proc) {
        hasWork = true;
        if (!proc.backlogged) {
            proc.backlogged = true;
            backlog.add(proc);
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
            Ob1Proc proc = backlog.remove();
            proc.backlogged = false;
            drain(proc);
        }
        hasWork = !backlog.isEmpty() || !doneAtNextPoll.isEmpty();
        return work;
    }

    // Each item leaves its queue before it finishes, since finishing runs a listener that may send.
    private void drain(Ob1Proc proc) {
        for (int left = proc.pendingControls.size();
                left > 0 && proc.pendingControls.element().trySend(proc);
                left--) {
            freeControls.give(proc.pendingControls.remove());
            work++;
        }
        for (int left = proc.pendingSends.size();
                left > 0 && proc.pendingSends.element().trySend();
                left--) {
            proc.pendingSends.remove().finishIfEager();
            work++;
        }
        for (int left = proc.pendingRanges.size();
                left > 0 && proc.pendingRanges.element().advance();
                left--) {
            proc.pendingRanges.remove().finishIfSent();
            work++;
        }
        if (!proc.pendingControls.isEmpty() || !proc.pendingSends.isEmpty() || !proc.pendingRanges.isEmpty()) {
            addToBacklog(proc);
        }
    }
}
