package io.verbena.pml.ob1;

import io.verbena.platform.jit.Hot;
import io.verbena.spi.job.ProcessContext;
import io.verbena.spi.progress.Poller;
import java.util.ArrayList;
import java.util.List;

/**
 * Bounds the memory of unexpected messages. Past the limit a sender is told to use rendezvous for everything, so that
 * it waits for receives, and yet any message that the application asks for can still get through.
 */
final class Throttle implements Poller {
    private static final long DEFAULT_LIMIT = 64 << 20;
    private static final int HEAP_FRACTION = 8;

    private final ProcessContext context;
    private final Outbox outbox;
    private final long limit;
    private final long share;
    private final List<Route> held = new ArrayList<>();
    private long bytes;
    private long generation;
    private long releases;
    private long releasesSeen;
    private long quietSince;
    private boolean warned;

    Throttle(ProcessContext context, Outbox outbox) {
        this.context = context;
        this.outbox = outbox;
        long given = context.settings().get(Ob1Component.UNEXPECTED_LIMIT);
        limit = given > 0 ? given : Math.min(DEFAULT_LIMIT, Runtime.getRuntime().maxMemory() / HEAP_FRACTION);
        share = Math.min(limit, context.settings().get(Ob1Component.UNEXPECTED_SHARE));
    }

    long bytes() {
        return bytes;
    }

    @Hot
    void stored(Message message) {
        Route route = message.route;
        bytes += message.footprint();
        route.unexpectedBytes += message.footprint();
        if (bytes > limit && route.unexpectedBytes > share && !route.holding) {
            if (held.isEmpty()) {
                quietSince = System.nanoTime();
                context.progress().add(this);
            }
            held.add(route);
            tell(route, true);
        }
    }

    @Hot
    void released(Message message) {
        Route route = message.route;
        bytes -= message.footprint();
        route.unexpectedBytes -= message.footprint();
        releases++;
        if (route.holding && (bytes <= limit / 2 || route.unexpectedBytes <= share / 2)) {
            held.remove(route);
            tell(route, false);
            if (held.isEmpty()) {
                context.progress().remove(this);
            }
        }
    }

    private void tell(Route route, boolean hold) {
        route.holding = hold;
        outbox.send(route, outbox.newControl().set(Header.of(Header.HOLD, ++generation), hold ? 1 : 0, 0, null));
    }

    /** Takes a peer's HOLD fragment, unless a later one has overtaken it. */
    static void obey(Route route, long generation, boolean hold) {
        if (generation > route.lastHoldHeard) {
            route.lastHoldHeard = generation;
            route.eagerAllowance = hold ? -1 : route.eagerLimit;
        }
    }

    @Override
    public int poll() {
        return 0;
    }

    /** A program that counts on unbounded buffering stops here for good, so a long hold is explained. */
    @Override
    public int sweep() {
        long now = System.nanoTime();
        if (releases != releasesSeen) {
            releasesSeen = releases;
            quietSince = now;
        }
        int seconds = context.settings().get(Ob1Component.HELD_WARNING_SECONDS);
        if (!warned && !held.isEmpty() && now - quietSince > seconds * 1_000_000_000L) {
            warned = true;
            context.warn(context.self() + " has " + bytes + " bytes of messages that it has not received for " + seconds
                    + " s, so sends from " + held.getFirst().peer + " now wait for their receives."
                    + "\n  Fix:   If the job is stuck, post the receives earlier, or raise "
                    + Ob1Component.UNEXPECTED_LIMIT.name() + ".");
        }
        return 0;
    }
}
