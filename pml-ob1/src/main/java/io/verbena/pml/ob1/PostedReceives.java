package io.verbena.pml.ob1;

import io.verbena.platform.jit.Inline;
import io.verbena.spi.pml.Pml;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Receives that wait for a message. Most are matched in the order of posting, so they start in a plain list, and move
 * to keyed queues only when a message passes them by. There a message looks in at most four queues, and takes the oldest
 * of their heads. Every receive in the queues is older than all in the list.
 */
final class PostedReceives {
    private final KeyedQueues<Ob1RecvRequest> queues = new KeyedQueues<>();
    private @Nullable Ob1RecvRequest firstListed;
    private @Nullable Ob1RecvRequest lastListed;
    private int size;
    private int queued;
    private int queuedWildcards;
    private long everQueued;

    int size() {
        return size;
    }

    @Inline
    void add(int context, int source, int tag, Ob1RecvRequest receive) {
        receive.posted = true;
        receive.context = context;
        receive.key = Ob1Header.pair(source, tag);
        receive.wildcards = Wildcards.of(source, tag);
        if (lastListed == null) {
            firstListed = receive;
        } else {
            lastListed.nextListed = receive;
        }
        lastListed = receive;
        size++;
    }

    /** Removes and returns the receive that a message matches. */
    @Nullable
    @Inline
    Ob1RecvRequest take(int context, long key) {
        Ob1RecvRequest receive = queued == 0 ? null : findQueued(context, key);
        if (receive != null) {
            remove(receive);
            return receive;
        }
        while ((receive = unlistFirst()) != null) {
            if (receive.context == context && receive.key == Wildcards.widen(key, receive.wildcards)) {
                receive.posted = false;
                size--;
                return receive;
            }
            enqueue(receive);
        }
        return null;
    }

    void remove(Ob1RecvRequest receive) {
        while (receive.queueNumber == 0) {
            enqueue(Objects.requireNonNull(unlistFirst()));
        }
        queues.remove(receive.link);
        receive.queueNumber = 0;
        receive.posted = false;
        queuedWildcards -= receive.wildcards == Wildcards.NONE ? 0 : 1;
        queued--;
        size--;
    }

    /** Removes and returns the receives of a context that could match a source, or with {@link Pml#ANY} all of them. */
    List<Ob1RecvRequest> takeAll(int context, int source, boolean wildcards) {
        for (Ob1RecvRequest listed; (listed = unlistFirst()) != null; ) {
            enqueue(listed);
        }
        List<Ob1RecvRequest> taken = new ArrayList<>();
        for (Ob1RecvRequest receive : queues.all()) {
            int from = Ob1Header.high(receive.key);
            if (receive.context == context && (source == Pml.ANY || (from == Pml.ANY && wildcards) || from == source)) {
                remove(receive);
                taken.add(receive);
            }
        }
        return taken;
    }

    @Inline
    private @Nullable Ob1RecvRequest unlistFirst() {
        Ob1RecvRequest first = firstListed;
        if (first != null) {
            firstListed = first.nextListed;
            first.nextListed = null;
            if (firstListed == null) {
                lastListed = null;
            }
        }
        return first;
    }

    private void enqueue(Ob1RecvRequest receive) {
        receive.queueNumber = ++everQueued;
        queuedWildcards += receive.wildcards == Wildcards.NONE ? 0 : 1;
        queued++;
        queues.add(receive.context, receive.key, receive.link);
    }

    private @Nullable Ob1RecvRequest findQueued(int context, long key) {
        KeyedQueues.Link<Ob1RecvRequest> best = queues.first(context, key);
        if (queuedWildcards > 0) {
            for (int wildcards = 1; wildcards < Wildcards.COUNT; wildcards++) {
                KeyedQueues.Link<Ob1RecvRequest> other = queues.first(context, Wildcards.widen(key, wildcards));
                if (other != null && (best == null || other.item.queueNumber < best.item.queueNumber)) {
                    best = other;
                }
            }
        }
        return best == null ? null : best.item;
    }
}
