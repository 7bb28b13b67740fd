package io.verbena.spi.progress;

import io.verbena.platform.jit.Inline;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Everything in this process that has to be driven.
 *
 * <p><b>The progress token.</b> One lock, which the runtime owns, guards every component. Each call into a component,
 * and each callback out of one, is made by the thread that holds it, so components need no locks. The holder may be any
 * application thread or the helper thread, and may differ from one call to the next: keep nothing in a thread-local or
 * a confined arena. Pollers are never re-entered.
 */
public final class Progress implements Poller {
    private Poller[] pollers = {};

    /** Starts with nothing to poll. */
    public Progress() {}

    /** Adds a poller; allowed inside a poll. */
    public void add(Poller poller) {
        Poller[] more = Arrays.copyOf(pollers, pollers.length + 1);
        more[pollers.length] = poller;
        pollers = more;
    }

    /** Removes a poller; one that is removed inside a poll may still be called in that round. */
    public void remove(Poller poller) {
        List<Poller> fewer = new ArrayList<>(List.of(pollers));
        fewer.remove(poller);
        pollers = fewer.toArray(new Poller[0]);
    }

    @Override
    @Inline
    public int poll() {
        int work = 0;
        for (Poller poller : pollers) {
            work += poller.poll();
        }
        return work;
    }

    @Override
    public int sweep() {
        int work = 0;
        for (Poller poller : pollers) {
            work += poller.sweep();
        }
        return work;
    }
}
