package io.verbena.pml.ob1;

import io.verbena.platform.jit.Hot;
import org.jspecify.annotations.Nullable;

/**
 * Messages that wait for a receive. Each is queued under the key of every kind of receive that has looked, so any
 * receive finds its oldest match in one step.
 */
final class UnexpectedMessages {
    private final KeyedQueues<RecvFragment> queues = new KeyedQueues<>();
    /** A bit for each combination of {@link Wildcards} that is indexed. */
    private int indexed;

    private @Nullable RecvFragment oldest;
    private @Nullable RecvFragment newest;
    private int size;

    int size() {
        return size;
    }

    /** The start of the list, in order of arrival, that {@link RecvFragment#newer} continues. */
    @Nullable
    RecvFragment oldest() {
        return oldest;
    }

    @Hot
    void add(RecvFragment message) {
        message.older = newest;
        if (newest == null) {
            oldest = message;
        } else {
            newest.newer = message;
        }
        newest = message;
        size++;
        for (int left = indexed; left != 0; left &= left - 1) {
            index(message, Integer.numberOfTrailingZeros(left));
        }
    }

    @Nullable
    @Hot
    RecvFragment find(int context, int source, int tag) {
        if (size == 0) {
            return null;
        }
        int wildcards = Wildcards.of(source, tag);
        if ((indexed & (1 << wildcards)) == 0) {
            indexed |= 1 << wildcards;
            for (RecvFragment message = oldest; message != null; message = message.newer) {
                index(message, wildcards);
            }
        }
        KeyedQueues.Link<RecvFragment> link = queues.first(context, Ob1Header.pair(source, tag));
        return link == null ? null : link.item;
    }

    /** The RNDV that a sender knows by an id. It looks from both ends, since programs cancel in either order. */
    @Nullable
    RecvFragment findRendezvous(Ob1Proc from, long sendId) {
        for (RecvFragment front = oldest, back = newest;
                front != null && back != null;
                front = front.newer, back = back.older) {
            if (front.isRendezvous(from, sendId)) {
                return front;
            }
            if (back.isRendezvous(from, sendId)) {
                return back;
            }
        }
        return null;
    }

    @Hot
    void remove(RecvFragment message) {
        for (int left = indexed; left != 0; left &= left - 1) {
            queues.remove(message.link(Integer.numberOfTrailingZeros(left)));
        }
        if (message.older == null) {
            oldest = message.newer;
        } else {
            message.older.newer = message.newer;
        }
        if (message.newer == null) {
            newest = message.older;
        } else {
            message.newer.older = message.older;
        }
        message.older = null;
        message.newer = null;
        if (--size == 0) {
            indexed = 0;
        }
    }

    private void index(RecvFragment message, int wildcards) {
        queues.add(message.context(), Wildcards.widen(message.header1, wildcards), message.link(wildcards));
    }
}
