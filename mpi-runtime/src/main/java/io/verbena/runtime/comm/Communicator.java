package io.verbena.runtime.comm;

import io.verbena.platform.jit.Inline;
import io.verbena.runtime.instance.Instance;
import io.verbena.spi.job.Peer;
import io.verbena.spi.job.PeerTable;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.pml.Pml;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Purpose;
import org.jspecify.annotations.Nullable;

/**
 * A group of processes with streams of messages of its own; for an intercommunicator, two groups. Use with the progress
 * token held. Ranks passed in are those of the {@linkplain #remote() remote side}, and have been checked.
 */
public final class Communicator {
    public static final int PROC_NULL = -2;

    /** The stream of the application's messages. A stream is an offset into each member's block of contexts. */
    public static final int POINT_TO_POINT = 0;

    /** The stream of collective operations. */
    public static final int COLLECTIVE = 1;

    /** The stream on which only some members make a communicator, with the application's tag. */
    public static final int SET_UP = 2;

    /** The stream on which all members make a communicator. */
    static final int CONSTRUCTION = 3;

    static final int STREAMS = 4;

    private static final int CONSTRUCTION_TAGS = 1 << 15;

    /** How many ranks messages can go to. A field, since every call asks. */
    public final int remoteSize;

    private final Instance instance;
    private final Pml pml;
    private final PeerTable peers;
    private final CommGroup local;
    private final CommGroup remote;
    private final boolean inter;
    private final int rank;
    private final int context;
    private int constructions;
    private int collectives;
    private String name = "";
    private @Nullable CollectiveCheck agreement;

    /** Makes an intercommunicator if {@code remote} is given. This process is a member of {@code local}. */
    Communicator(Instance instance, CommGroup local, @Nullable CommGroup remote) {
        this.instance = instance;
        this.pml = instance.pml();
        this.peers = instance.context().peers();
        this.local = local;
        this.remote = remote == null ? local : remote;
        this.remoteSize = this.remote.group().size();
        this.inter = remote != null;
        this.rank = local.group().rankOf(peers.self().id());
        this.context = local.contextOf(rank);
    }

    public Instance instance() {
        return instance;
    }

    public int rank() {
        return rank;
    }

    /** The size of this process's side. */
    public int size() {
        return local.group().size();
    }

    public boolean isInter() {
        return inter;
    }

    /** This process's side. */
    public CommGroup local() {
        return local;
    }

    /** The processes that messages go to: the other side of an intercommunicator, and else the only one. */
    public CommGroup remote() {
        return remote;
    }

    public Peer peer(int remoteRank) {
        return peers.get(remote.group().peerId(remoteRank));
    }

    /** The context on which this process receives a stream. */
    public int context(int stream) {
        return context + stream;
    }

    /** The tag of the next step on {@link #CONSTRUCTION}; all members take these steps in one order. */
    int nextConstructionTag() {
        constructions = (constructions + 1) % CONSTRUCTION_TAGS;
        return constructions;
    }

    /** Whether this side comes first where both sides stand in one row. The two sides give opposite answers. */
    public boolean isFirstSide() {
        Peer ours = peers.get(local.group().peerId(0));
        Peer theirs = peer(0);
        int byJob = Long.compare(ours.job().id(), theirs.job().id());
        return byJob != 0 ? byJob < 0 : ours.rank() <= theirs.rank();
    }

    public void setName(String name) {
        this.name = name;
    }

    /** Counts a collective call that is beginning, and marks its operation with the call's number. */
    public void announce(Operation call) {
        call.madeFor(Purpose.Kind.COLLECTIVE, context + COLLECTIVE, 0, ++collectives);
    }

    /** The number of the last collective call. */
    public int collectives() {
        return collectives;
    }

    /** In checking mode, ends the job unless the other members describe the announced call in the same words. */
    public void agree(String call, boolean blocking) {
        if (instance.isChecked() && size() > 1) {
            if (agreement == null) {
                agreement = new CollectiveCheck(this);
            }
            agreement.compare(call, blocking);
        }
    }

    /** Counts a call that has no operation, and does as {@link #agree}. */
    void agreeOnUnannounced(String call) {
        if (instance.isChecked()) {
            collectives++;
            agree(call, true);
        }
    }

    @Override
    public String toString() {
        return name.isEmpty() ? "an unnamed communicator of " + size() + " ranks" : name;
    }

    /** See {@link Pml#sendNow}. */
    @Inline
    public boolean sendNow(int stream, int to, int tag, Payload data) {
        return pml.sendNow(peer(to), remote.contextOf(to) + stream, rank, tag, data);
    }

    /** See {@link Pml#send}. */
    public Operation send(int stream, int to, int tag, Payload data, boolean synchronous) {
        return pml.send(peer(to), remote.contextOf(to) + stream, rank, tag, data, synchronous)
                .madeFor(Purpose.Kind.SEND, context + stream, to, tag);
    }

    /** See {@link Pml#receive}. */
    @Inline
    public Operation receive(int stream, int from, int tag, Payload into) {
        return pml.receive(context + stream, from, tag, into)
                .madeFor(Purpose.Kind.RECEIVE, context + stream, from, tag);
    }
}
