package io.verbena.runtime.comm;

import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Inline;
import io.verbena.runtime.coll.Collectives;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.instance.Instance;
import io.verbena.spi.job.Peer;
import io.verbena.spi.job.PeerTable;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.pml.Pml;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import io.verbena.spi.progress.Purpose;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A group of processes with streams of messages of its own; for an intercommunicator, two groups. Use with the progress
 * token held. Ranks passed in are those of the {@linkplain #remote() remote side}, and have been checked.
 */
public final class CommCore {
    public static final int PROC_NULL = -2;

    /** The stream of the application's messages. A stream is an offset into each member's block of contexts. */
    public static final int POINT_TO_POINT = 0;

    /** The stream of collective operations. */
    public static final int COLLECTIVE = 1;

    /** The stream on which only some members make a communicator, with the application's tag. */
    public static final int SET_UP = 2;

    /** The stream of the bodies of object messages, whose headers go point to point. */
    public static final int OBJECTS = 3;

    /** The stream on which partitioned sends and receives pair up. The API that has them has no object messages. */
    public static final int INVITATIONS = OBJECTS;

    /** The stream of the application's values, which no receive of plain data may take for its own. */
    public static final int VALUES = 4;

    /** The stream of the values in collectives. */
    public static final int COLLECTIVE_VALUES = 5;

    static final int STREAMS = 6;

    /** Ranks below this exist and are known to be well. It is -1 after a failure, so that one test serves every call. */
    public int soundRanks;

    private final Communicators communicators;

    private final Instance instance;
    private final Pml pml;
    private final PeerTable peers;
    private final CommGroup local;
    private final CommGroup remote;
    private final boolean inter;
    private final int rank;
    private final int context;

    private int collectiveCalls;
    private @Nullable Collectives collectives;
    private ErrorPolicy errorPolicy = ErrorPolicy.FATAL;
    private boolean revoked;

    /** The ids of the members that have been lost, in the order in which that became known. */
    private List<Integer> lost = List.of();

    /** How many of them the application has acknowledged. */
    private int acknowledged;

    private @Nullable Set<WildcardReceive> wildcards;

    private String name = "";
    private @Nullable CollectiveCheck check;

    /** The communicators of its persistent collectives, which share its error policy and are revoked with it. */
    private @Nullable Set<CommCore> followers;

    private @Nullable Set<CommCore> siblings;
    private long largestCall = Long.MAX_VALUE;

    /** Makes an intercommunicator if {@code remote} is given. This process is a member of {@code local}. */
    CommCore(Communicators communicators, CommGroup local, @Nullable CommGroup remote) {
        this.communicators = communicators;
        this.instance = communicators.instance;
        this.pml = instance.pml();
        this.peers = instance.context().peers();
        this.local = local;
        this.remote = remote == null ? local : remote;
        this.soundRanks = this.remote.group().size();
        this.inter = remote != null;
        this.rank = local.group().rankOf(peers.self().id());
        this.context = local.contextOf(rank);
    }

    public Instance instance() {
        return instance;
    }

    Communicators communicators() {
        return communicators;
    }

    public PeerFailures peerFailures() {
        return communicators.failures;
    }

    public Collectives collectives() {
        Collectives made = collectives;
        return made != null ? made : attachCollectives();
    }

    @Cold
    private Collectives attachCollectives() {
        collectives = communicators.collectives.attach(new CommCollGroup(this, COLLECTIVE));
        return collectives;
    }

    /** Operations that are under way on it still end as usual. */
    public void free() {
        if (collectives != null) {
            collectives.close();
        }
        if (siblings != null) {
            siblings.remove(this);
        }
        communicators.remove(this);
    }

    /** Makes this the communicator of one persistent collective of another's, which has at most so many bytes. */
    void follow(CommCore leader, long bytes) {
        if (leader.followers == null) {
            leader.followers = new LinkedHashSet<>();
        }
        siblings = leader.followers;
        siblings.add(this);
        largestCall = bytes;
        errorPolicy = leader.errorPolicy;
        if (leader.revoked) {
            revoke();
        }
    }

    long largestCall() {
        return largestCall;
    }

    /** Takes a context that belongs to no communicator, on which this process may receive. */
    public int reserveContext() {
        int reserved = communicators.reserve();
        if (reserved == ContextPool.NONE) {
            throw Communicators.outOfContexts();
        }
        return reserved;
    }

    public void releaseContext(int reserved) {
        communicators.release(reserved);
    }

    public void setErrorPolicy(ErrorPolicy policy) {
        errorPolicy = policy;
        if (followers != null) {
            for (CommCore follower : followers) {
                follower.errorPolicy = policy;
            }
        }
    }

    ErrorPolicy errorPolicy() {
        return errorPolicy;
    }

    boolean contains(Peer peer) {
        return local.group().contains(peer.id()) || remote.group().contains(peer.id());
    }

    /** Fails, in this process, every receive that has not matched, and all later operations. */
    public void revoke() {
        if (!revoked) {
            revoked = true;
            failOperations(Pml.ANY, Outcome.REVOKED);
            if (followers != null) {
                List.copyOf(followers).forEach(CommCore::revoke);
            }
        }
    }

    public boolean isRevoked() {
        return revoked;
    }

    /** Null unless the job is fault-tolerant. */
    public @Nullable Recovery recovery() {
        return communicators.recovery();
    }

    /** Fails the collectives, and the receives that could match a member that has been lost. */
    void lose(Peer member) {
        if (!lost.contains(member.id())) {
            lost = new ArrayList<>(lost);
            lost.add(member.id());
            failOperations(isDead(POINT_TO_POINT) ? Pml.ANY : remote.group().rankOf(member.id()), Outcome.PROC_FAILED);
            failBegunReceivesFrom(member);
            reviewWildcards();
        }
    }

    /** UCX ends a receive whose message has stopped halfway only if it is told that this very sender is lost. */
    private void failBegunReceivesFrom(Peer member) {
        CommGroup side = remote.group().contains(member.id()) ? remote : local;
        for (int stream = 0; stream < STREAMS; stream++) {
            if (isDead(stream)) {
                pml.failReceives(context + stream, side.group().rankOf(member.id()), Outcome.PROC_FAILED);
            }
        }
    }

    /** The ids of the members that are known to be lost. A later list starts with an earlier one. */
    public List<Integer> failed() {
        return lost;
    }

    List<Integer> acknowledged() {
        return lost.subList(0, acknowledged);
    }

    /** Lets receives from any source go on in spite of the first so many losses, and returns how many that now are. */
    public int acknowledge(int count) {
        acknowledged = Math.clamp(count, acknowledged, lost.size());
        reviewWildcards();
        return acknowledged;
    }

    /** Whether no message on a stream will be received any more. A window or a file fails as a whole. */
    boolean isDead(int stream) {
        return revoked
                || (!lost.isEmpty()
                        && (stream == COLLECTIVE
                                || stream == SET_UP
                                || stream == COLLECTIVE_VALUES
                                || errorPolicy == ErrorPolicy.NO_RECOVERY));
    }

    /** A window or a file posts its receives without asking for the outlook. */
    void failLateReceives() {
        if (errorPolicy == ErrorPolicy.NO_RECOVERY && !lost.isEmpty()) {
            pml.failReceives(context + POINT_TO_POINT, Pml.ANY, Outcome.PROC_FAILED);
        }
    }

    /** Call after starting a receive of a message that has arrived, since only a part may have if its sender is lost. */
    public void failReceivesFromTheLost() {
        for (int id : lost) {
            int source = remote.group().rankOf(id);
            if (source != ProcessGroup.UNDEFINED) {
                failReceivesFrom(source, Outcome.PROC_FAILED);
            }
        }
    }

    private void failReceivesFrom(int source, Outcome outcome) {
        boolean spared = source != Pml.ANY
                && wildcards != null
                && !wildcards.isEmpty()
                && (outlookFor(Pml.ANY) == Outcome.OK || !wildcards.stream().allMatch(WildcardReceive::failsWithALoss));
        if (spared) {
            pml.failReceivesNaming(context + POINT_TO_POINT, source, outcome);
        } else {
            pml.failReceives(context + POINT_TO_POINT, source, outcome);
        }
    }

    private void failOperations(int source, Outcome outcome) {
        soundRanks = -1;
        collectives().abortCalls();
        if (source != ProcessGroup.UNDEFINED) {
            failReceivesFrom(source, outcome);
            pml.failReceives(context + OBJECTS, source, outcome);
            pml.failReceives(context + VALUES, source, outcome);
        }
        pml.failReceives(context + COLLECTIVE, Pml.ANY, outcome);
        pml.failReceives(context + SET_UP, Pml.ANY, outcome);
        pml.failReceives(context + COLLECTIVE_VALUES, Pml.ANY, outcome);
        Recovery recovery = recovery();
        if (recovery != null) {
            recovery.onFailed(this);
        }
    }

    Set<WildcardReceive> wildcards() {
        if (wildcards == null) {
            wildcards = new LinkedHashSet<>();
        }
        return wildcards;
    }

    void reviewWildcards() {
        if (wildcards != null) {
            List.copyOf(wildcards).forEach(WildcardReceive::review);
        }
    }

    /** Posts the application's receive from any source, in a fault-tolerant job. */
    public Operation receiveFromAny(int tag, Payload into) {
        if (outlookFor(Pml.ANY) != Outcome.OK) {
            Objects.requireNonNull(recovery()).reviewSoon(this);
        }
        return new WildcardReceive(this, receive(POINT_TO_POINT, Pml.ANY, tag, into));
    }

    /** How a new operation with a rank, or with {@link Pml#ANY}, is bound to end. */
    public Outcome outlookFor(int rank) {
        if (revoked) {
            return Outcome.REVOKED;
        }
        boolean needsLost = !lost.isEmpty()
                && (rank == Pml.ANY
                        ? lost.stream().skip(acknowledged).anyMatch(remote.group()::contains)
                        : hasLost(rank));
        return needsLost ? Outcome.PROC_FAILED : Outcome.OK;
    }

    /** Whether the peer with this rank is lost, which a revocation hides from {@link #outlookFor}. */
    public boolean hasLost(int rank) {
        return !lost.isEmpty() && lost.contains(remote.group().peerId(rank));
    }

    /** Why no call that needs all members can succeed; null while it can. */
    public @Nullable MpiError failure() {
        return soundRanks >= 0
                ? null
                : communicators.failures.errorFor(revoked ? Outcome.REVOKED : Outcome.PROC_FAILED);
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

    /** The lowest rank of an intracommunicator that shares this process's host, which names the host. */
    public int firstRankOnThisHost() {
        int first = 0;
        while (!peer(first).isLocal()) {
            first++;
        }
        return first;
    }

    @Inline
    Peer localPeer(int localRank) {
        return peers.get(local.group().peerId(localRank));
    }

    /** The context on which this process receives a stream. */
    public int context(int stream) {
        return context + stream;
    }

    /** Whether this side comes first where both sides are listed. The two sides give opposite answers. */
    public boolean isFirstSide() {
        Peer ours = localPeer(0);
        Peer theirs = peer(0);
        int byJob = Long.compare(ours.job().id(), theirs.job().id());
        return byJob != 0 ? byJob < 0 : ours.rank() <= theirs.rank();
    }

    public void setName(String name) {
        this.name = name;
    }

    /** Counts a collective call that is beginning, and marks its operation with the call's number. */
    public void announce(Operation call) {
        call.madeFor(Purpose.Kind.COLLECTIVE, context + COLLECTIVE, 0, ++collectiveCalls);
    }

    /** The number of the last collective call. */
    public int collectiveCalls() {
        return collectiveCalls;
    }

    /** In checking mode, ends the job unless the other members describe the announced call in the same words. */
    public void agree(String call, boolean blocking) {
        if (instance.isChecked() && size() > 1) {
            if (check == null) {
                check = new CollectiveCheck(this);
            }
            check.compare(call, blocking);
        }
    }

    /** Counts a call that has no operation, and does as {@link #agree}. */
    void agreeOnUnannounced(String call) {
        if (instance.isChecked() && soundRanks >= 0) {
            collectiveCalls++;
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
