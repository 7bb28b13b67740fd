package io.verbena.pml.ob1;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.memory.Memory;
import io.verbena.spi.pml.Envelope;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A copy of a fragment that could not be matched when it arrived. */
final class Message implements Envelope {
    /** Roughly what the objects take beside the bytes. */
    static final int OVERHEAD = 256;

    final Memory data;
    Route route;
    long header0;
    long header1;
    int length;

    @Nullable
    Message older;

    @Nullable
    Message newer;

    @SuppressWarnings("unchecked")
    private final KeyedQueues.@Nullable Link<Message>[] links =
            (KeyedQueues.Link<Message>[]) new KeyedQueues.Link<?>[Shape.COUNT];

    Message(Route route, int capacity) {
        this.route = route;
        data = Objects.requireNonNull(Memory.ofArray(new byte[capacity]));
    }

    @Hot
    KeyedQueues.Link<Message> link(int shape) {
        KeyedQueues.Link<Message> link = links[shape];
        if (link == null) {
            link = new KeyedQueues.Link<>(this);
            links[shape] = link;
        }
        return link;
    }

    long footprint() {
        return OVERHEAD + data.size();
    }

    @SuppressWarnings("ReferenceEquality") // There is one route to a peer.
    boolean isOffer(Route from, long sendId) {
        return route == from && Header.type(header0) == Header.OFFER && Header.word(data, 0, length, 1) == sendId;
    }

    int context() {
        return Header.context(header0);
    }

    @Override
    public int source() {
        return Header.high(header1);
    }

    @Override
    public int tag() {
        return Header.low(header1);
    }

    @Override
    public long bytes() {
        return Header.type(header0) == Header.OFFER ? Header.word(data, 0, length, 0) : length;
    }
}
