package io.verbena.runtime.comm;

import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.progress.FailureScope;
import io.verbena.spi.job.Peer;
import io.verbena.spi.job.PeerTable;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes communicators from groups, with no parent. The members tell each other their contexts in {@link Letters}, by
 * Bruck's allgather, under a subject that holds the application's tag and a digest of the group. No other process is involved.
 */
public final class GroupConstructor {
    private final Communicators communicators;
    private final PeerTable peers;
    private final Letters letters;

    public GroupConstructor(Communicators communicators) {
        this.communicators = communicators;
        peers = communicators.instance.context().peers();
        letters = new Letters(communicators);
    }

    /** Collective over the group. Returns null for the empty one. */
    public @Nullable CommCore create(ProcessGroup group, String tag, ErrorPolicy policy) {
        return group.size() == 0 ? null : among(group, "group " + tag, policy);
    }

    /** Collective over both groups. Only the leader asks for the remote one. Returns null if the local one is empty. */
    public @Nullable CommCore join(
            ProcessGroup local,
            int leader,
            Supplier<ProcessGroup> remote,
            int remoteLeader,
            String tag,
            ErrorPolicy policy) {
        if (local.size() == 0) {
            return null;
        }
        Groups.checkRank(local, leader);
        CommCore side = among(local, "side " + tag, policy);
        side.setErrorPolicy(policy);
        try {
            return IntercommConstructor.join(
                    side, leader, own -> swap(otherLeader(local, remote.get(), remoteLeader), tag, own, policy));
        } finally {
            side.free();
        }
    }

    private Peer otherLeader(ProcessGroup local, ProcessGroup remote, int rank) {
        Groups.checkRank(remote, rank);
        if (local.contains(remote.peerId(rank))) {
            throw new MpiError(
                    ErrorClass.GROUP, "the remote leader is in the local group too; the two must be disjoint");
        }
        return peers.get(remote.peerId(rank));
    }

    private byte[] swap(Peer other, String tag, byte[] own, ErrorPolicy policy) {
        return watching(ProcessGroup.of(new int[] {peers.self().id(), other.id()}), policy, scope -> {
            letters.send(other, subjectFrom(peers.self(), tag), own);
            return letters.receive(subjectFrom(other, tag), scope);
        });
    }

    private static String subjectFrom(Peer leader, String tag) {
        return "leader " + leader.job().id() + " " + leader.rank() + " " + tag;
    }

    private CommCore among(ProcessGroup group, String tag, ErrorPolicy policy) {
        int rank = group.rankOf(peers.self().id());
        if (rank == ProcessGroup.UNDEFINED) {
            throw new MpiError(ErrorClass.GROUP, "this process is not in the group; only its members make the call");
        }
        int[] contexts = watching(group, policy, scope -> {
            int own = communicators.reserve();
            try {
                return allGather(group, rank, digestOf(group) + " " + tag, own, scope);
            } catch (MpiError e) {
                communicators.release(own);
                throw e;
            }
        });
        return communicators.assemble(new CommGroup(group, contexts), null);
    }

    private int[] allGather(ProcessGroup group, int rank, String subject, int own, FailureScope scope) {
        int size = group.size();
        // The contexts of this rank and those after it, round the ring.
        ByteBuffer known = ByteBuffer.allocate(size * Integer.BYTES).putInt(own);
        for (int step = 1; step < size; step *= 2) {
            letters.send(
                    peers.get(group.peerId(Math.floorMod(rank - step, size))),
                    step + " " + subject,
                    Arrays.copyOf(known.array(), Math.min(step, size - step) * Integer.BYTES));
            known.put(letters.receive(step + " " + subject, scope));
        }
        int[] contexts = new int[size];
        for (int i = 0; i < size; i++) {
            contexts[(rank + i) % size] = known.getInt(i * Integer.BYTES);
        }
        return contexts;
    }

    /** A communicator that carries nothing stands for the group meanwhile, so that the loss of a member is noticed. */
    private <T> T watching(ProcessGroup group, ErrorPolicy policy, Function<FailureScope, T> exchange) {
        int spare = communicators.reserve();
        if (spare == ContextPool.NONE) {
            // The exchange is what tells the others that there is no context left.
            return exchange.apply(() -> null);
        }
        CommCore watch = communicators.assemble(new CommGroup(group, spare), null);
        watch.setErrorPolicy(policy);
        try {
            return exchange.apply(watch::failure);
        } finally {
            watch.free();
        }
    }

    /** Peer ids differ between jobs, so it goes by each member's job and rank. */
    private long digestOf(ProcessGroup group) {
        long digest = group.size();
        for (int rank = 0; rank < group.size(); rank++) {
            Peer member = peers.get(group.peerId(rank));
            digest = (digest + member.job().id() + member.rank()) * 0x9E3779B97F4A7C15L;
            digest ^= digest >>> 29;
        }
        return digest;
    }
}
