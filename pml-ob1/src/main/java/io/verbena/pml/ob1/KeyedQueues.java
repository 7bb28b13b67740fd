package io.verbena.pml.ob1;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A first-in, first-out queue for each (context, source, tag). Every operation takes constant time and no memory. */
@SuppressWarnings("ReferenceEquality") // Links are nodes.
final class KeyedQueues<T> {
    private static final long GOLDEN = 0x9E3779B97F4A7C15L;
    private static final int RUN_BITS = 8;

    /** Chains of the queues' heads. */
    private @Nullable Link<T>[] buckets = newBuckets(256);

    private int queues;

    /** One item's place in one queue, which is a ring. */
    static final class Link<T> {
        final T item;
        private int context;
        private long key;
        private Link<T> next = this;
        private Link<T> previous = this;
        private @Nullable Link<T> chain;

        Link(T item) {
            this.item = item;
        }
    }

    @SuppressWarnings("unchecked")
    private static <T> @Nullable Link<T>[] newBuckets(int count) {
        return (Link<T>[]) new Link<?>[count];
    }

    /** Runs of neighbouring tags get neighbouring buckets, which keeps a long queue of them in few cache lines. */
    @Inline
    private int bucketOf(int context, long key) {
        long run = ((key >>> RUN_BITS) + ((long) context << 44)) * GOLDEN;
        return ((int) (run >>> 34) + (int) key) & (buckets.length - 1);
    }

    /** The oldest link under a key, which is source and tag as a {@link Ob1Header#pair}. */
    @Nullable
    @Hot
    Link<T> first(int context, long key) {
        Link<T> head = buckets[bucketOf(context, key)];
        while (head != null && (head.key != key || head.context != context)) {
            head = head.chain;
        }
        return head;
    }

    @Hot
    void add(int context, long key, Link<T> link) {
        link.context = context;
        link.key = key;
        Link<T> head = first(context, key);
        if (head != null) {
            link.previous = head.previous;
            link.next = head;
            head.previous.next = link;
            head.previous = link;
            return;
        }
        chainIn(link);
        if (++queues > buckets.length / 2) {
            grow();
        }
    }

    @Hot
    void remove(Link<T> link) {
        boolean wasHead = chainOut(link);
        Link<T> next = link.next;
        if (next == link) {
            queues--;
            return;
        }
        next.previous = link.previous;
        link.previous.next = next;
        link.next = link;
        link.previous = link;
        if (wasHead) {
            chainIn(next);
        }
    }

    List<T> all() {
        List<T> items = new ArrayList<>();
        for (Link<T> first : buckets) {
            for (Link<T> head = first; head != null; head = head.chain) {
                Link<T> link = head;
                do {
                    items.add(link.item);
                    link = link.next;
                } while (link != head);
            }
        }
        return items;
    }

    private void chainIn(Link<T> head) {
        int bucket = bucketOf(head.context, head.key);
        head.chain = buckets[bucket];
        buckets[bucket] = head;
    }

    @Hot
    private boolean chainOut(Link<T> link) {
        int bucket = bucketOf(link.context, link.key);
        Link<T> before = buckets[bucket];
        if (before == link) {
            buckets[bucket] = link.chain;
            return true;
        }
        while (before != null && before.chain != link) {
            before = before.chain;
        }
        if (before != null) {
            before.chain = link.chain;
        }
        return before != null;
    }

    private void grow() {
        @Nullable Link<T>[] old = buckets;
        buckets = newBuckets(old.length * 2);
        for (Link<T> first : old) {
            for (Link<T> head = first; head != null; ) {
                Link<T> following = head.chain;
                chainIn(head);
                head = following;
            }
        }
    }
}
