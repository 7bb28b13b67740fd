package io.verbena.pml.ob1;

import io.verbena.platform.jit.Hot;
import org.jspecify.annotations.Nullable;

/**
 * Messages that wait for a receive. Each is queued under the key of every shape of receive that has looked, so any
 * receive finds its oldest match in one step.
 */
final class UnexpectedMessages {
    private final KeyedQueues<Message> queues = new KeyedQueues<>();
    /** A bit for each {@link Shape} that is indexed. */
    private int indexed;

    private @Nullable Message oldest;
    private @Nullable Message newest;
    private int size;

    int size() {
        return size;
    }

    /** The start of the list, in order of arrival, that {@link Message#newer} continues. */
    @Nullable
    Message oldest() {
        return oldest;
    }

    @Hot
    void add(Message message) {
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
    Message find(int context, int source, int tag) {
        if (size == 0) {
            return null;
        }
        int shape = Shape.of(source, tag);
        if ((indexed & (1 << shape)) == 0) {
            indexed |= 1 << shape;
            for (Message message = oldest; message != null; message = message.newer) {
                index(message, shape);
            }
        }
        KeyedQueues.Link<Message> link = queues.first(context, Header.pair(source, tag));
        return link == null ? null : link.item;
    }

    /** The offer that a sender knows by a number. It looks from both ends, since programs cancel in either order. */
    @Nullable
    Message offer(Route from, long sendId) {
        for (Message early = oldest, late = newest;
                early != null && late != null;
                early = early.newer, late = late.older) {
            if (early.isOffer(from, sendId)) {
                return early;
            }
            if (late.isOffer(from, sendId)) {
                return late;
            }
        }
        return null;
    }

    @Hot
    void remove(Message message) {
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

    private void index(Message message, int shape) {
        queues.add(message.context(), Shape.widen(message.header1, shape), message.link(shape));
    }
}
