package io.verbena.runtime.comm;

import io.verbena.mca.VerbenaException;
import io.verbena.platform.wireup.FaultNotice;
import io.verbena.runtime.agreement.Ballot;
import io.verbena.runtime.instance.Instance;
import io.verbena.spi.job.Peer;
import io.verbena.spi.job.PeerTable;
import io.verbena.spi.job.ProcessContext;
import io.verbena.spi.pml.Pml;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import io.verbena.spi.progress.Poller;
import io.verbena.spi.progress.Purpose;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a rank of a fault-tolerant job has beyond any other. It hears of losses and revocations from mpirun, which is told
 * of a peer that a transport has lost, and ends that peer if it still runs. Use with the progress token held.
 */
public final class Recovery implements Poller {
    /** Polls between two looks for what is seldom there. Powers of two. */
    private static final int POLLS_PER_AGREEMENT_LOOK = 32;

    private static final int POLLS_PER_SWEEP = 1024;

    private final Communicators communicators;
    private final Instance instance;
    private final PeerTable peers;
    private final NoticeReader notices;
    private final AgreementService agreements;
    private final DeadLetters deadLetters;
    private final Set<Long> watchedJobs = new HashSet<>();

    /** The losses of processes that this rank has not met. */
    private final List<FaultNotice> ofStrangers = new ArrayList<>();

    /** For each block that is reserved for a communicator which the others may have made already, what has been revoked since. */
    private final Map<Integer, Set<FaultNotice>> forming = new HashMap<>();

    /** The peers that a transport has lost and mpirun has not; and for those that it is yet to be told of, why and since when. */
    private final Set<Peer> suspects = new HashSet<>();

    private final Queue<Suspicion> untold = new ArrayDeque<>();
    private final Set<CommCore> toReview = new LinkedHashSet<>();
    private int polls;

    private record Suspicion(Peer peer, String cause, long since) {}

    Recovery(Communicators communicators) {
        this.communicators = communicators;
        instance = communicators.instance;
        peers = instance.context().peers();
        agreements = new AgreementService(communicators);
        deadLetters = new DeadLetters(instance.pml(), communicators);
        notices = new NoticeReader(instance::isOpen);
    }

    void start() {
        instance.context().progress().add(this);
        notices.start();
    }

    /** Whether our mpirun says when a peer is lost. */
    public boolean watches(Peer peer) {
        long job = peer.job().id();
        if (peer.isOfOtherJob() && !watchedJobs.contains(job)) {
            notices.look();
            return notices.unread().contains(FaultNotice.watched(job));
        }
        return true;
    }

    void suspect(Peer peer, VerbenaException cause) {
        if (suspects.add(peer)) {
            untold.add(new Suspicion(peer, cause.what(), System.nanoTime()));
        }
    }

    /** Waits until mpirun has had its say on the peers that a transport has lost. */
    public void awaitVerdicts() {
        instance.engine().await(suspects::isEmpty);
    }

    /** Whether a member is lost, even if no poll has taken that in yet. */
    public boolean hasHeardOfALossIn(CommCore comm) {
        for (FaultNotice notice : notices.unread()) {
            Peer peer = notice.kind() == FaultNotice.Kind.LOST ? peers.find(notice.job(), notice.rank()) : null;
            if (peer != null && comm.contains(peer)) {
                return true;
            }
        }
        return !comm.failed().isEmpty();
    }

    @Override
    public int poll() {
        int work = 0;
        for (FaultNotice notice; (notice = notices.unread().poll()) != null; work++) {
            take(notice);
        }
        while (!toReview.isEmpty()) {
            CommCore comm = toReview.iterator().next();
            toReview.remove(comm);
            comm.reviewWildcards();
        }
        if (agreements.isBusy() || (++polls & (POLLS_PER_AGREEMENT_LOOK - 1)) == 0) {
            work += agreements.poll();
        }
        return (polls & (POLLS_PER_SWEEP - 1)) == 0 ? work + tidy() : work;
    }

    @Override
    public int sweep() {
        return poll() + agreements.poll() + tidy();
    }

    /** A peer that has died is soon reported with the true cause, so mpirun is not told at once. */
    private int tidy() {
        long patience = instance.context().settings().get(ProcessContext.PEER_LOSS_GRACE) * 1_000_000L / 2;
        while (!untold.isEmpty() && System.nanoTime() - untold.element().since > patience) {
            Suspicion next = untold.remove();
            if (suspects.contains(next.peer)) {
                instance.context()
                        .wireUp()
                        .announce(FaultNotice.lost(next.peer.job().id(), next.peer.rank(), next.cause));
            }
        }
        return deadLetters.sweep();
    }

    private void take(FaultNotice notice) {
        switch (notice.kind()) {
            case WATCHED -> watchedJobs.add(notice.job());
            case LOST -> {
                Peer peer = peers.find(notice.job(), notice.rank());
                if (peer == null || peer.isStranger()) {
                    ofStrangers.add(notice);
                } else {
                    confirm(peer, notice.cause());
                }
            }
            case REVOKED -> {
                forming.values().forEach(revoked -> revoked.add(notice));
                for (CommCore comm : communicators.all()) {
                    if (revocationOf(comm).equals(notice)) {
                        comm.revoke();
                    }
                }
            }
        }
    }

    private void confirm(Peer peer, String cause) {
        if (peer.isSelf()) {
            throw instance.abortAlone(1, "the job goes on without it: " + cause);
        }
        suspects.remove(peer);
        communicators.failures.confirm(peer, cause);
    }

    void onLost(Peer peer) {
        agreements.lose(peer);
    }

    private FaultNotice revocationOf(CommCore comm) {
        CommGroup side = !comm.isInter() || comm.isFirstSide() ? comm.local() : comm.remote();
        Peer first = peers.get(side.group().peerId(0));
        return FaultNotice.revoked(first.job().id(), first.rank(), side.contextOf(0));
    }

    void onReserved(int block) {
        deadLetters.forget(block);
        agreements.onReserved(block);
        forming.put(block, new HashSet<>());
    }

    void onMade(CommCore comm) {
        agreements.onMade(comm.context(0));
        Set<FaultNotice> revoked = forming.remove(comm.context(0));
        if (revoked != null && revoked.contains(revocationOf(comm))) {
            comm.revoke();
        }
        notices.unread().addAll(ofStrangers);
        ofStrangers.clear();
    }

    void onReleased(int block) {
        forming.remove(block);
        agreements.onReleased(block);
        if (block != ContextPool.NONE && block != communicators.self().context(0)) {
            deadLetters.watchFreed(block);
        }
    }

    void onFailed(CommCore comm) {
        if (!comm.equals(communicators.self())) {
            deadLetters.watch(comm.context(0));
        }
    }

    void reviewSoon(CommCore comm) {
        toReview.add(comm);
    }

    /** Revokes it here at once, and soon for every member. */
    public void revoke(CommCore comm) {
        if (!comm.isRevoked()) {
            instance.context().wireUp().announce(revocationOf(comm));
            comm.revoke();
        }
    }

    /** Its epilogue passes on the agreed flag, and then throws if some member had not acknowledged a loss. */
    public Operation startAgree(CommCore comm, int flag, IntConsumer result) {
        AgreementService.Party party = agreements.partyOf(comm);
        int side = party.own < party.first.group().size() ? 0 : 1;
        Ballot ballot = new Ballot();
        ballot.flags[side] = flag;
        comm.acknowledged().forEach(id -> ballot.acknowledged.set(party.indexOf(id)));
        return new Decision(comm, party, ballot, decision -> {
            result.accept(decision.flags[comm.isInter() ? 1 - side : 0]);
            if (decision.hasUnacknowledgedLoss()) {
                throw communicators.failures.errorFor(Outcome.PROC_FAILED);
            }
        });
    }

    /** Its epilogue passes on the communicator of the survivors; null if one side of an intercommunicator has none. */
    public Operation startShrink(CommCore comm, Consumer<@Nullable CommCore> result) {
        AgreementService.Party party = agreements.partyOf(comm);
        Ballot ballot = new Ballot();
        int block = communicators.reserve();
        ballot.contexts.put(party.own, block);
        return new Decision(comm, party, ballot, decision -> {
            int others = party.first.group().size();
            CommGroup first = survivors(party.first, 0, decision);
            CommGroup second = party.second == null ? null : survivors(party.second, others, decision);
            CommGroup local = Objects.requireNonNull(party.own < others ? first : second);
            CommGroup remote = party.own < others ? second : first;
            if (comm.isInter() && remote == null) {
                communicators.release(block);
                result.accept(null);
            } else {
                result.accept(communicators.assemble(local, remote));
            }
        });
    }

    private static @Nullable CommGroup survivors(CommGroup side, int firstIndex, Ballot decision) {
        int[] ranks = IntStream.range(0, side.group().size())
                .filter(rank -> !decision.lost.get(firstIndex + rank))
                .toArray();
        int[] contexts = Arrays.stream(ranks)
                .map(rank -> Objects.requireNonNull(decision.contexts.get(firstIndex + rank)))
                .toArray();
        return ranks.length == 0 ? null : new CommGroup(side.group().select(ranks), contexts);
    }

    /** An agreement as an operation. Whoever it calls lost is known to be so when it ends. */
    private final class Decision extends Operation {
        Decision(CommCore comm, AgreementService.Party party, Ballot ballot, Consumer<Ballot> epilogue) {
            madeFor(Purpose.Kind.COLLECTIVE, comm.context(CommCore.COLLECTIVE), 0, comm.collectiveCalls() + 1);
            Ballot[] decided = {ballot};
            setEpilogue(_ -> {
                decided[0].lost.stream().mapToObj(party::peer).forEach(peer -> confirm(peer, peer + " has been lost."));
                epilogue.accept(decided[0]);
            });
            agreements.start(party, ballot, decision -> {
                decided[0] = decision;
                setStatus(Pml.ANY, Pml.ANY, 0);
                complete(Outcome.OK);
            });
        }
    }
}
