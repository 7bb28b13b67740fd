package io.verbena.pml.ob1;

import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.spi.job.ProcessContext;
import io.verbena.spi.pml.PmlObserver;
import io.verbena.spi.progress.Poller;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the memory of unexpected messages. Past the limit a sender is told to use rendezvous for everything, so that
 * it waits for receives, and yet any message that the application asks for can still get through.
 */
final class Ob1FlowControl implements Poller {
    /**
     * A sender stays within so many messages of what its peer has reported as read. A socket's buffers could otherwise
     * hold far more short messages than the limit, all sent before the sender hears of that.
     */
    static final int WINDOW = 1 << 15;

    /** Often enough that the profile which C2 compiles from has seen a report, or the first would undo that code. */
    static final int REPORT_EVERY = 1 << 12;

    private static final long DEFAULT_LIMIT = 64 << 20;
    private static final int HEAP_FRACTION = 8;

    private final ProcessContext context;
    private final Ob1Sender sender;
    private final long limit;
    private final long share;
    private final List<Ob1Proc> throttledProcs = new ArrayList<>();
    private long bytes;
    private long generation;
    private long releases;
    private long releasesSeen;
    private long quietSince;
    private boolean warned;
    private @Nullable PmlObserver observer;

    /** The limit, or -1 for an observer, so that the usual case has one test. */
    private long lookAbove;

    Ob1FlowControl(ProcessContext context, Ob1Sender sender) {
        this.context = context;
        this.sender = sender;
        long given = context.settings().get(Ob1Component.UNEXPECTED_LIMIT);
        limit = given > 0 ? given : Math.min(DEFAULT_LIMIT, Runtime.getRuntime().maxMemory() / HEAP_FRACTION);
        share = Math.min(limit, context.settings().get(Ob1Component.UNEXPECTED_SHARE));
        lookAbove = limit;
    }

    void observe(@Nullable PmlObserver newObserver) {
        observer = newObserver;
        lookAbove = newObserver == null ? limit : -1;
    }

    long bytes() {
        return bytes;
    }

    @Hot
    void stored(RecvFragment message) {
        Ob1Proc proc = message.proc;
        bytes += message.footprint();
        proc.unexpectedBytes += message.footprint();
        if (bytes > lookAbove) {
            look(proc, message);
        }
    }

    @Cold
    private void look(Ob1Proc proc, RecvFragment message) {
        if (observer != null) {
            observer.unexpected(message.context(), message);
        }
        if (bytes > limit && proc.unexpectedBytes > share && !proc.throttled) {
            if (throttledProcs.isEmpty()) {
                quietSince = System.nanoTime();
                context.progress().add(this);
            }
            throttledProcs.add(proc);
            sendThrottle(proc, true);
            if (observer != null) {
                observer.throttled(proc.peer, proc.unexpectedBytes);
            }
        }
    }

    @Hot
    void released(RecvFragment message) {
        Ob1Proc proc = message.proc;
        bytes -= message.footprint();
        proc.unexpectedBytes -= message.footprint();
        releases++;
        if (proc.throttled && (bytes <= limit / 2 || proc.unexpectedBytes <= share / 2)) {
            throttledProcs.remove(proc);
            sendThrottle(proc, false);
            if (throttledProcs.isEmpty()) {
                context.progress().remove(this);
            }
        }
    }

    private void sendThrottle(Ob1Proc proc, boolean throttle) {
        proc.throttled = throttle;
        sender.send(
                proc,
                sender.newControl().set(Ob1Header.of(Ob1Header.THROTTLE, ++generation), throttle ? 1 : 0, 0, null));
    }

    @Cold
    void reportWindow(Ob1Proc proc) {
        sender.send(proc, sender.newControl().set(Ob1Header.of(Ob1Header.WINDOW, 0), proc.expectedSequence, 0, null));
    }

    /** Takes a peer's WINDOW fragment, unless a later one has overtaken it. */
    static void onWindow(Ob1Proc proc, int read) {
        proc.windowEnd += Math.max(0, read + WINDOW - proc.windowEnd);
    }

    /** Takes a peer's THROTTLE fragment, unless a later one has overtaken it. */
    static void onThrottle(Ob1Proc proc, long generation, boolean throttle) {
        if (generation > proc.throttleGeneration) {
            proc.throttleGeneration = generation;
            proc.eagerAllowance = throttle ? -1 : proc.eagerLimit;
        }
    }

    @Override
    public int poll() {
        return 0;
    }

    /** A program that counts on unbounded buffering stops here for good, so a long stop is explained. */
    @Override
    public int sweep() {
        long now = System.nanoTime();
        if (releases != releasesSeen) {
            releasesSeen = releases;
            quietSince = now;
        }
        int seconds = context.settings().get(Ob1Component.HELD_WARNING_SECONDS);
        if (!warned && !throttledProcs.isEmpty() && now - quietSince > seconds * 1_000_000_000L) {
            warned = true;
            context.warn(context.self() + " has " + bytes + " bytes of messages that it has not received for " + seconds
                    + " s, so sends from " + throttledProcs.getFirst().peer + " now wait for their receives."
                    + "\n  Fix:   If the job is stuck, post the receives earlier, or raise "
                    + Ob1Component.UNEXPECTED_LIMIT.name() + ".");
        }
        return 0;
    }
}
