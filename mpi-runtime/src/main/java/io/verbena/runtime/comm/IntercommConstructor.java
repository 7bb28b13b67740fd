package io.verbena.runtime.comm;

import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.spi.job.BusinessCard;
import io.verbena.spi.job.Job;
import io.verbena.spi.job.Peer;
import io.verbena.spi.job.PeerTable;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;

/**
 * Makes an intercommunicator of two intracommunicators whose leaders can talk to each other. Each step is a swap
 * between the leaders, whose result they broadcast:
 *
 * <ol>
 *   <li>the members' names and contexts, which is all that the processes of one job need;
 *   <li>the members' cards and their jobs' secrets, gathered once each has opened its transports to strangers;
 *   <li>nothing, gathered once each has read the cards, so that nobody is called by a process that it does not know.
 * </ol>
 */
public final class IntercommConstructor {
    /** How a leader reaches the other. */
    public interface Leaders {
        /**
         * Sends bytes, and waits for those of the other leader.
         *
         * @throws MpiError which all members of this side then throw
         */
        byte[] swap(byte[] own);
    }

    private final CommCore side;
    private final int leader;
    private final Leaders leaders;
    private final PeerTable peers;

    private IntercommConstructor(CommCore side, int leader, Leaders leaders) {
        this.side = side;
        this.leader = leader;
        this.leaders = leaders;
        peers = side.instance().context().peers();
    }

    /** Collective over both sides. Only the leader uses {@code leaders}. */
    public static CommCore join(CommCore side, int leader, Leaders leaders) {
        Communicators communicators = side.communicators();
        CommGroup local = new CommConstructor(side).reserveSide();
        try {
            return communicators.assemble(local, new IntercommConstructor(side, leader, leaders).meet(local));
        } catch (MpiError e) {
            communicators.release(local.contextOf(side.rank()));
            throw e;
        }
    }

    private CommGroup meet(CommGroup local) {
        GroupDescriptor ours = GroupDescriptor.of(side.instance(), local);
        GroupDescriptor theirs = GroupDescriptor.decode(swap(ours.encode()));
        ours.checkCanJoin(theirs);
        if (!ours.isOneJobWith(theirs)) {
            side.instance().pml().prepareForOtherJobs(!ours.isOnOneMachineWith(theirs));
            learn(swap(new InternalComm(side).gather(leader, introduction())));
            swap(new InternalComm(side).gather(leader, new byte[0]));
        }
        return theirs.toGroup(peers);
    }

    private byte[] swap(byte[] own) {
        byte[] outcome = new byte[0];
        if (side.rank() == leader) {
            try {
                outcome = outcome(ErrorClass.SUCCESS, leaders.swap(own));
            } catch (MpiError e) {
                outcome = outcome(e.errorClass(), e.detail().getBytes(StandardCharsets.UTF_8));
            }
        }
        outcome = new InternalComm(side).bcast(leader, outcome);
        byte[] body = Arrays.copyOfRange(outcome, 1, outcome.length);
        if (outcome[0] != ErrorClass.SUCCESS.code()) {
            throw new MpiError(
                    Objects.requireNonNull(ErrorClass.of(outcome[0])), new String(body, StandardCharsets.UTF_8));
        }
        return body;
    }

    private static byte[] outcome(ErrorClass errorClass, byte[] body) {
        return ByteBuffer.allocate(1 + body.length)
                .put((byte) errorClass.code())
                .put(body)
                .array();
    }

    private byte[] introduction() {
        Job job = peers.ownJob();
        byte[] card = peers.self().card().encode();
        return ByteBuffer.allocate(Long.BYTES + Job.SECRET_BYTES + 3 * Integer.BYTES + card.length)
                .putLong(job.id())
                .put(job.secret())
                .putInt(job.size())
                .putInt(peers.self().rank())
                .putInt(card.length)
                .put(card)
                .array();
    }

    private void learn(byte[] introductions) {
        ByteBuffer in = ByteBuffer.wrap(introductions);
        while (in.hasRemaining()) {
            long jobId = in.getLong();
            byte[] secret = new byte[Job.SECRET_BYTES];
            in.get(secret);
            Job job = peers.addJob(jobId, secret, in.getInt());
            Peer peer = peers.get(job.peerId(in.getInt()));
            byte[] card = new byte[in.getInt()];
            in.get(card);
            // Within a job, both ends of a connection go by the cards of start-up.
            if (jobId != peers.ownJob().id()) {
                peer.learn(BusinessCard.decode(card));
            }
        }
    }
}
