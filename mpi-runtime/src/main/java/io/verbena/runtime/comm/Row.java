package io.verbena.runtime.comm;

import io.verbena.platform.memory.Memory;
import io.verbena.runtime.instance.Instance;
import io.verbena.spi.job.Peer;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.progress.Operation;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * The processes that make a communicator together, each in a numbered seat: both sides of the parent, or some members of
 * it. Messages between them are arrays of ints.
 */
final class Row {
    private final Instance instance;
    private final CommGroup first;
    private final CommGroup second;
    private final int stream;
    private final int ownContext;
    private final int size;
    private final int ownSeat;

    /** The parent's rank in each seat, if not all take part. */
    private final int @Nullable [] ranks;

    /** Seats every member; of an intercommunicator, the {@linkplain Communicator#isFirstSide() first side} first. */
    Row(Communicator parent) {
        boolean leads = !parent.isInter() || parent.isFirstSide();
        instance = parent.instance();
        first = leads ? parent.local() : parent.remote();
        second = leads ? parent.remote() : parent.local();
        stream = Communicator.CONSTRUCTION;
        ownContext = parent.context(stream);
        size = first.group().size() + (parent.isInter() ? second.group().size() : 0);
        ownSeat = parent.rank() + (leads ? 0 : first.group().size());
        ranks = null;
    }

    /** Seats some ranks of an intracommunicator, among them this process. */
    Row(Communicator parent, int[] ranks, int ownSeat) {
        instance = parent.instance();
        first = parent.local();
        second = parent.local();
        stream = Communicator.SET_UP;
        ownContext = parent.context(stream);
        size = ranks.length;
        this.ownSeat = ownSeat;
        this.ranks = ranks;
    }

    int size() {
        return size;
    }

    int ownSeat() {
        return ownSeat;
    }

    Operation send(int seat, int tag, Payload data, boolean synchronous) {
        int place = placeOf(seat);
        boolean inFirst = place < first.group().size();
        CommGroup side = inFirst ? first : second;
        int rank = inFirst ? place : place - first.group().size();
        Peer peer = instance.context().peers().get(side.group().peerId(rank));
        return instance.pml().send(peer, side.contextOf(rank) + stream, placeOf(ownSeat), tag, data, synchronous);
    }

    Operation receive(int seat, int tag, Payload into) {
        return instance.pml().receive(ownContext, placeOf(seat), tag, into);
    }

    /** Some of the ints in an array. */
    static Payload slice(int[] ints, int from, int count) {
        return new Payload()
                .setBytes(
                        Memory.of(MemorySegment.ofArray(ints)),
                        (long) from * Integer.BYTES,
                        (long) count * Integer.BYTES);
    }

    private int placeOf(int seat) {
        return ranks == null ? seat : ranks[seat];
    }
}
