package io.verbena.pml.ob1;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.memory.Memory;
import io.verbena.spi.pml.Envelope;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A copy of a fragment that could not be matched when it arrived. */
final class RecvFragment implements Envelope {
    /** Roughly what the objects take beside the bytes. */
    static final int OVERHEAD = 256;

    final Memory data;
    Ob1Proc proc;
    long header0;
    long header1;
    int length;

    @Nullable
    RecvFragment older;

    @Nullable
    RecvFragment newer;

    @SuppressWarnings("unchecked")
    private final KeyedQueues.@Nullable Link<RecvFragment>[] links =
            (KeyedQueues.Link<RecvFragment>[]) new KeyedQueues.Link<?>[Wildcards.COUNT];

    RecvFragment(Ob1Proc proc, int capacity) {
        this.proc = proc;
        data = Objects.requireNonNull(Memory.ofArray(new byte[capacity]));
    }

    @Hot
    KeyedQueues.Link<RecvFragment> link(int wildcards) {
        KeyedQueues.Link<RecvFragment> link = links[wildcards];
        if (link == null) {
            link = new KeyedQueues.Link<>(this);
            links[wildcards] = link;
        }
        return link;
    }

    long footprint() {
        return OVERHEAD + data.size();
    }

    @SuppressWarnings("ReferenceEquality") // There is one for each peer.
    boolean isRendezvous(Ob1Proc from, long sendId) {
        return proc == from
                && Ob1Header.type(header0) == Ob1Header.RNDV
                && Ob1Header.word(data, 0, length, 1) == sendId;
    }

    int context() {
        return Ob1Header.context(header0);
    }

    @Override
    public int source() {
        return Ob1Header.high(header1);
    }

    @Override
    public int tag() {
        return Ob1Header.low(header1);
    }

    @Override
    public long bytes() {
        return Ob1Header.type(header0) == Ob1Header.RNDV ? Ob1Header.word(data, 0, length, 0) : length;
    }
}
