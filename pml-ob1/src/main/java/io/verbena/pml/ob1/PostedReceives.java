package io.verbena.pml.ob1;

import org.jspecify.annotations.Nullable;

/** Receives that wait for a message. A message looks in at most four queues, and takes the oldest of their heads. */
final class PostedReceives {
    private final KeyedQueues<ReceiveOperation> queues = new KeyedQueues<>();
    private long posts;
    private int size;
    private int wildcards;

    int size() {
        return size;
    }

    void add(int context, int source, int tag, ReceiveOperation receive) {
        receive.postNumber = ++posts;
        receive.wildcard = Shape.of(source, tag) != Shape.EXACT;
        wildcards += receive.wildcard ? 1 : 0;
        size++;
        queues.add(context, Header.pair(source, tag), receive.link);
    }

    /** Removes and returns the receive that a message matches. */
    @Nullable
    ReceiveOperation take(int context, long key) {
        KeyedQueues.Link<ReceiveOperation> best = queues.first(context, key);
        if (wildcards > 0) {
            for (int shape = 1; shape < Shape.COUNT; shape++) {
                KeyedQueues.Link<ReceiveOperation> other = queues.first(context, Shape.widen(key, shape));
                if (other != null && (best == null || other.item.postNumber < best.item.postNumber)) {
                    best = other;
                }
            }
        }
        if (best == null) {
            return null;
        }
        remove(best.item);
        return best.item;
    }

    void remove(ReceiveOperation receive) {
        queues.remove(receive.link);
        receive.postNumber = 0;
        wildcards -= receive.wildcard ? 1 : 0;
        size--;
    }
}
