package io.verbena.runtime.comm;

import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.spi.job.Peer;
import io.verbena.spi.job.PeerTable;
import java.nio.IntBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes an intercommunicator of two intracommunicators whose leaders can talk to each other. */
public final class Bridge {
    /** A member travels as its job's id in two halves, its rank in that job, and its context. */
    private static final int WIDTH = 4;

    private Bridge() {}

    /**
     * Collective over both sides.
     *
     * @param link where the leaders meet; this and the next two arguments count only at the leader
     */
    public static Communicator join(
            Communicators communicators,
            Communicator side,
            int leader,
            @Nullable Communicator link,
            int remoteLeader,
            int tag) {
        PeerTable peers = side.session().context().peers();
        Roster local = new Derivation(communicators, side).reserveSide();
        int[] others = side.rank() == leader
                ? Parcels.swap(Objects.requireNonNull(link), remoteLeader, tag, encode(local, peers))
                : new int[0];
        others = Parcels.broadcast(side, leader, others);
        try {
            return communicators.assemble(local, decode(others, local.group(), peers));
        } catch (MpiError e) {
            communicators.release(local.contextOf(side.rank()));
            throw e;
        }
    }

    private static int[] encode(Roster side, PeerTable peers) {
        IntBuffer members = IntBuffer.allocate(WIDTH * side.group().size());
        for (int rank = 0; rank < side.group().size(); rank++) {
            Peer peer = peers.get(side.group().peerId(rank));
            long job = peer.job().id();
            members.put((int) (job >>> Integer.SIZE)).put((int) job).put(peer.rank());
            members.put(side.contextOf(rank));
        }
        return members.array();
    }

    private static Roster decode(int[] encoded, ProcessGroup local, PeerTable peers) {
        if (encoded.length == 0 || encoded.length % WIDTH != 0) {
            throw stranger();
        }
        IntBuffer members = IntBuffer.wrap(encoded);
        int[] ids = new int[encoded.length / WIDTH];
        int[] contexts = new int[ids.length];
        for (int rank = 0; rank < ids.length; rank++) {
            long job = (long) members.get() << Integer.SIZE | Integer.toUnsignedLong(members.get());
            Peer peer = peers.find(job, members.get());
            if (peer == null) {
                throw stranger();
            }
            if (local.contains(peer.id())) {
                throw new MpiError(ErrorClass.COMM, "the two sides overlap: " + peer + " is in both");
            }
            ids[rank] = peer.id();
            contexts[rank] = members.get();
        }
        return new Roster(ProcessGroup.of(ids), contexts);
    }

    private static MpiError stranger() {
        return new MpiError(
                ErrorClass.OTHER,
                "the remote leader's message names no known processes; use a tag that no other message between the"
                        + " leaders has");
    }
}
